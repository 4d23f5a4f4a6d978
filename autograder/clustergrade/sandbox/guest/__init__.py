"""What runs inside a student's process. It never loads a check or the reference."""
