"""`check()` in a student's own notebook or script, where it should agree with the grader."""
