"""The HTML that students, markers and lecturers see. No score is computed here."""
