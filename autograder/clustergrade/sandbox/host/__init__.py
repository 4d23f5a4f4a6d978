"""The grader's side of the sandbox: it starts a student's process and asks it things."""
