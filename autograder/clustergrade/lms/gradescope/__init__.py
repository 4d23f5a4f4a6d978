"""A Gradescope autograder: building the zip, and what runs inside the container."""
