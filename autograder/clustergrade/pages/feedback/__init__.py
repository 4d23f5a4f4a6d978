"""Rendering results for students. Nothing here computes a score."""
