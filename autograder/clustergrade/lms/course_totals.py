"""The whole course as one CSV: each assignment's total, and their weighted mean."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from ..core.notices import Notices
from ..core.spreadsheet import as_csv
from .marks import figure
from .roster_index import People, Person
from .standing import Obstacle, Standing


@dataclass(frozen=True)
class Part:
    """One assignment of the course."""

    name: str
    points: float
    weight: float
    standings: list[Standing]


@dataclass
class _Student:
    """One person, and the work that was handed in for them, by assignment."""

    person: Person
    work: dict[str, list[Standing]] = field(default_factory=dict)


def totals_sheet(parts: list[Part], notices: Notices) -> tuple[bytes, int]:
    """Return a CSV with a row for each person, and how many of them have a total."""
    about = ["student", "name", "student_number", "email"]
    rows = [[*about, *(part.name for part in parts), "total", "status"]]
    weights = sum(part.weight for part in parts)
    totals = 0
    for id, student in sorted(_students(parts).items()):
        cells, lacking, percent = [], [], 0.0
        for part in parts:
            score, why_not = _score(student.work.get(part.name, []))
            cells.append(figure(score))
            if part.weight and score is None:
                lacking.append(f"{part.name}: {why_not.partition(';')[0]}")
                notices.add(f"No total, because of {part.name}: {why_not}", id)
            elif part.weight and score:
                percent += 100 * score / part.points * part.weight / weights
        totals += not lacking
        person = student.person
        outcome = ["" if lacking else figure(percent), "; ".join(lacking) or "marked"]
        rows.append([id, person.name, person.number, person.email, *cells, *outcome])
    return as_csv(rows), totals


def _score(work: list[Standing]) -> tuple[float | None, str]:
    """Return one person's total for an assignment, or why they have none."""
    if not work:
        return None, Obstacle.MISSING.explanation
    if len(work) > 1:
        return None, f"it fits {' and '.join(each.student for each in work)} alike"
    [standing] = work
    if standing.obstacle:
        return None, standing.obstacle.explanation
    assert standing.marks
    return standing.marks.total, ""


def _students(parts: list[Part]) -> dict[str, _Student]:
    """Gather each person's work. A group's counts for each of its members."""
    everything = [(part.name, standing) for part in parts for standing in part.standings]
    # nbgrader enrols a group as a student, so other assignments list it as handing in nothing.
    groups = {standing.student for _, standing in everything if standing.link.group}
    students: dict[str, _Student] = {}
    for _, standing in everything:
        if standing.student not in groups:
            student = students.setdefault(standing.student, _Student(standing.person))
            student.person = next(iter(standing.link.people), student.person)
    ids = {student.person: id for id, student in students.items()}
    people = People(ids)
    for name, standing in everything:
        if not standing.handed_in:
            continue
        owners = [standing.student]
        if standing.link.group:
            owners = [_id_of(member, people, ids) for member in standing.link.people]
        for id, person in zip(owners, standing.link.people or [standing.person], strict=False):
            students.setdefault(id, _Student(person)).work.setdefault(name, []).append(standing)
    return students


def _id_of(member: Person, people: People, ids: Mapping[Person, str]) -> str:
    """Return the id under which a group's member hands in their own work."""
    return next((ids[person] for person in people.same_as(member)), member.familiar_id)
