"""An assignment on disk: its worksheet, reference, checks and variants, and its notebooks."""
