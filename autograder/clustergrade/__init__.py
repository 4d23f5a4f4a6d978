"""Auto-graded clustering coursework for nbgrader."""
