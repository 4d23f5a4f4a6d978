"""The only code that touches nbgrader's database and folders."""
