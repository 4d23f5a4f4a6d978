"""A student's id, however it was typed."""

import unicodedata


def plain_id(student_id: object) -> str:
    """An id without the letter case and spaces that typing adds. Blank if there is none."""
    if isinstance(student_id, float) and student_id.is_integer():
        student_id = int(student_id)
    text = "" if student_id is None or student_id is ... else str(student_id)
    return "".join(unicodedata.normalize("NFKC", text).casefold().split()).strip(".")[:100]
