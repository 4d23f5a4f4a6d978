"""Whatever was handed in -> `Submission`. Nothing here runs any of it."""
