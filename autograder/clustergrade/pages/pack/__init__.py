"""The examiner's pack: its pages, and the disguising of the students in it."""
