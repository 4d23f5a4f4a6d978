"""The totals and averages that people add to a sheet, which are not students."""

import re
from collections.abc import Collection
from itertools import takewhile

from .roster_index import squashed
from .sheet import Row

# Max and Min are not listed, since they are also people's names. Such a row is recognised only by
# being at the foot of the sheet.
_LABELS = (
    "total, totals, subtotal, sum, average, averages, avg, mean, median, count, maximum, minimum,"
    " stdev, summe, gesamt, gesamtergebnis, insgesamt, durchschnitt, mittelwert, anzahl, somme,"
    " totaux, moyenne, médiane, suma, promedio, media, mediana, soma, totale, somma, totaal,"
    " gemiddelde"
)
_WORDS = set(map(squashed, _LABELS.split(",")))
_QUALIFIERS = {"class", "grand", "overall", "students", "general", "generale"}
# A formula, a spreadsheet's error such as #DIV/0!, or a number.
_FIGURE = re.compile(r"=.*|#.*[!?]|[-+]?\d[\d., ]*%?")


def summary_rows(rows: list[Row], about_a_person: Collection[int]) -> set[int]:
    """Return the numbers of the rows that are summaries.

    A summary either has a label that we know, or is at the foot and looks like no student above it.
    `about_a_person` are the columns that hold ids, names and addresses.
    """

    def filled_columns(row: Row) -> list[int]:
        return [n for n in about_a_person if re.search(r"\w", row[n])]

    def is_labelled(row: Row) -> bool:
        texts = [row[n] for n in filled_columns(row) if not _FIGURE.fullmatch(row[n])]
        words = {squashed(word) for text in texts for word in text.split()} - {""}
        # Beside an id, "Amy Sum" is a student. Alone in its row, "Section A total" is not.
        only_labels = all(word in _WORDS | _QUALIFIERS or word.isdigit() for word in words)
        return bool(words & _WORDS) and (only_labels or len(filled_columns(row)) == 1)

    def is_word_and_figures(row: Row) -> bool:
        texts = [row[n] for n in filled_columns(row)]
        one_word = len(texts) == 1 and not _has_id_characters(texts[0])
        return one_word and any(map(_FIGURE.fullmatch, row.cells))

    summaries = {row.number for row in rows if is_labelled(row)}
    rest = [row for row in rows if row.number not in summaries and filled_columns(row)]
    foot = list(takewhile(is_word_and_figures, reversed(rest)))
    students = rest[: len(rest) - len(foot)]
    if not students:
        return summaries
    for row in foot:
        [column] = filled_columns(row)
        unlike_an_id = all(_has_id_characters(student[column]) for student in students)
        lacks_details = all(len(filled_columns(student)) > 1 for student in students)
        # A lone word in lower case may be the username of a student who was added by hand.
        if unlike_an_id or (lacks_details and not row[column].islower()):
            summaries.add(row.number)
    return summaries


def _has_id_characters(text: str) -> bool:
    return bool(re.search(r"[\d@]", text))
