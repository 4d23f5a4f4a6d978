"""The few lines in which `grade` and `report` name the students whose work is alike."""

import json
from collections.abc import Iterable, Sequence

import sqlalchemy as sql

from ..content import fingerprints
from ..content.assignment import Assignment
from ..core.files import digest
from ..gradebook import store
from ..gradebook.answers import read_answers
from ..gradebook.course import Course
from ..gradebook.mark_store import MarkStore
from ..pages.report.leads import Kind, Lead, LeadFinder
from ..pages.report.likeness import Author

LEADS_HEADING = "Alike work, which changes no mark"
MAX_NAMES = 8
MAX_GROUPS = 5  # of each kind
_SOURCES = ("commands/leads.py", "pages/report")


def lead_lines(leads: Sequence[Lead]) -> list[str]:
    lines = []
    for kind in Kind:
        groups = [lead.authors for lead in leads if lead.kind is kind]
        if kind is Kind.MODEL and groups:
            groups = [sorted(author for group in groups for author in group)]
        listed = dict.fromkeys(f"{kind}: {_listed(group)}" for group in groups)
        lines += list(listed)[:MAX_GROUPS]
        if len(listed) > MAX_GROUPS:
            lines.append(f"{kind}: {len(listed) - MAX_GROUPS} more")
    return lines


def _listed(authors: Iterable[Author]) -> str:
    names = list(map(str, authors))
    more = f" and {len(names) - MAX_NAMES} more" if len(names) > MAX_NAMES else ""
    return ", ".join(names[:MAX_NAMES]) + more


def current_lead_lines(course: Course, assignment: Assignment) -> list[str]:
    """Return the lines for the class as it stands. They are kept until some work is graded again."""
    name, summaries = assignment.name, store.lead_summaries
    with MarkStore(course, assignment) as mark_store:
        with mark_store.engine.connect() as db:
            graded = sorted(store.keys(db, name).items())
            key = digest([graded, assignment.solved, fingerprints.of_package(*_SOURCES)])
            kept = db.scalar(sql.select(summaries.c.summary).filter_by(assignment=name, key=key))
            if kept is not None:
                return list(json.loads(kept))
            work = {Author("", student): own for student, own in read_answers(db, name).items()}
        lines = lead_lines(LeadFinder(assignment).leads(work))
        with mark_store.transaction() as db:
            db.execute(summaries.delete().filter_by(assignment=name))
            row = {"assignment": name, "key": key, "summary": json.dumps(lines)}
            db.execute(summaries.insert(), row)
    return lines
