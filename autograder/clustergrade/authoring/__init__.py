"""Worksheet + reference -> the nbgrader source notebook and the student template."""
