"""The helpers and data that students call in their answers."""
