"""Runs student code and answers probes with plain data. It never sees a check or a score."""
