"""The search for the smallest change to a student's own code that makes the checks pass."""
