"""Flagging the ids that students typed, which can be judged only against the whole class."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import replace

from ..content.assignment import Assignment
from ..core.flags import flag
from ..gradebook.mark_store import MarkStore
from ..grading.identity import KnownAs, doubt_about_id, doubtful_ids, ids_in, with_doubt_about_id
from ..kit.runtime.ids import plain_id
from ..lms import lms_ids
from ..lms.roster_index import words


def flag_typed_ids(
    mark_store: MarkStore, assignment: Assignment, students: Collection[str]
) -> bool:
    """Flag those of `students` whose id is in doubt. Returns whether any flag is new."""
    if not (typed := mark_store.typed_ids()):
        return False
    known_as = _known_as(mark_store, assignment.name, [*typed, *students])
    doubts = doubtful_ids(typed, known_as, ids_in(assignment.solved.values()))
    flagged_any = False
    for student in sorted(doubts.keys() & set(students)):
        stored = mark_store.stored(student)
        if not stored or doubt_about_id(stored.result) == doubts[student]:
            continue
        if marks := mark_store.refresh_marks(student).get(student):
            flagged = replace(stored, result=with_doubt_about_id(stored.result, doubts[student]))
            why = flag(doubts[student], typed[student]).for_staff
            mark_store.write(student, flagged, marks.timestamp, stored.result, why)
            flagged_any = True
    return flagged_any


def _known_as(mark_store: MarkStore, name: str, students: list[str]) -> dict[str, KnownAs]:
    with mark_store.engine.connect() as db:
        enrolled, links = lms_ids.enrolled(db), lms_ids.load(db).get(name, {})
    known_as: dict[str, KnownAs] = defaultdict(KnownAs)
    for student in {*students, *enrolled}:
        people = [enrolled[student]] if student in enrolled else []
        people += links[student].people if student in links else []
        ids = [student]
        for person in people:
            ids += [person.id, person.login, person.number, person.email]
            known_as[student].name_parts.update(words(person.name))
        ids += [id.partition("@")[0] for id in ids]
        known_as[student].ids.update(filter(None, map(plain_id, ids)))
    return known_as
