"""The totals and averages that people add to a sheet, which are not students."""

import re
from collections.abc import Collection
from itertools import takewhile

from .roster_index import squashed
from .sheet import Row

# Max and Min are left to the second rule below, since they are also people's names.
_LABELS = (
    "total, totals, subtotal, sum, average, averages, avg, mean, median, count, maximum, minimum,"
    " stdev, summe, gesamt, gesamtergebnis, insgesamt, durchschnitt, mittelwert, anzahl, somme,"
    " totaux, moyenne, médiane, suma, promedio, media, mediana, soma, totale, somma, totaal,"
    " gemiddelde"
)
_WORDS = set(map(squashed, _LABELS.split(",")))
_QUALIFIERS = {"class", "grand", "overall", "students", "general", "generale"}
_FIGURE = re.compile(r"=.*|#.*[!?]|[-+]?\d[\d., ]*%?")


def summary_rows(rows: list[Row], about_a_person: Collection[int]) -> set[int]:
    """Their numbers. `about_a_person` are the columns that hold ids, names and addresses.

    A summary either has a label that we know, or is at the foot and looks like no student above it.
    """

    def filled(row: Row) -> list[int]:
        return [n for n in about_a_person if re.search(r"\w", row[n])]

    def is_labelled(row: Row) -> bool:
        texts = [row[n] for n in filled(row) if not _FIGURE.fullmatch(row[n])]
        words = {squashed(word) for text in texts for word in text.split()} - {""}
        # Beside an id, "Amy Sum" is a student. Alone in its row, "Section A total" is not.
        only_labels = all(word in _WORDS | _QUALIFIERS or word.isdigit() for word in words)
        return bool(words & _WORDS) and (only_labels or len(filled(row)) == 1)

    def is_word_and_figures(row: Row) -> bool:
        one_word = len(filled(row)) == 1 and not _has_id_characters(row[filled(row)[0]])
        return one_word and any(map(_FIGURE.fullmatch, row.cells))

    found = {row.number for row in rows if is_labelled(row)}
    rest = [row for row in rows if row.number not in found and filled(row)]
    foot = list(takewhile(is_word_and_figures, reversed(rest)))
    students = rest[: len(rest) - len(foot)]
    for row in foot if students else []:
        [column] = filled(row)
        unlike_an_id = all(_has_id_characters(each[column]) for each in students)
        lacks_details = all(len(filled(each)) > 1 for each in students)
        if unlike_an_id or (lacks_details and not row[column].islower()):
            found.add(row.number)
    return found


def _has_id_characters(text: str) -> bool:
    return bool(re.search(r"[\d@]", text))
