"""What runs the checks, both for the grader and in a student's own notebook."""
