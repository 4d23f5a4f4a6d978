"""Checks x answers -> `Result`. It knows nothing of databases or HTML."""
