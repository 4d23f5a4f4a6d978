"""`clustergrade feedback --sample`: the examiner's pack, as one zip."""

import builtins
import keyword
import re
from collections.abc import Iterator, Mapping
from pathlib import Path

from ..content.assignment import Assignment
from ..content.notebooks import notebook, to_bytes
from ..content.rubrics import Item
from ..core.errors import UserError
from ..core.files import digest, keep_foreign, write_zip
from ..core.notices import Notices, count
from ..core.records import Marks
from ..gradebook.autograded import autograded_notebook
from ..gradebook.course import Course
from ..gradebook.store import decode_result
from ..gradebook.unearned import unearned
from ..intake.choose import read_submission
from ..lms.standing import Obstacle, Standing
from ..pages.feedback.page import render_page
from ..pages.pack.disguise import Script, disguised
from ..pages.pack.names import ClassList, Identity
from ..pages.pack.pages import render_index, render_scheme
from ..pages.totals import has_any_score
from .history import history_sheet, read_events
from .standings import open_standings

_SIGNATURE = b"An examiner's pack written by clustergrade"
_LOOK_FIRST = (
    "Look through the scripts before you send it: pictures cannot be searched, and a nickname "
    "cannot be known."
)


def write_pack(course: Course, assignment: Assignment, size: int, path: Path | None) -> Notices:
    path = path or course.root / f"{assignment.name}-sample.zip"
    if path.suffix.lower() != ".zip":
        path = path.with_name(f"{path.name}.zip")
    notices = Notices()
    with open_standings(course, assignment) as (writer, mark_store, standings):
        marks = _usable_marks(standings, assignment.name)
        rubrics = mark_store.rubrics()
        encoded = mark_store.encoded_results(list(marks))
        results = {student: decode_result(result) for student, result in encoded}
        identities = _identities(standings, marks, mark_store.typed_ids())
        class_list = ClassList(identities.values(), _common_text(assignment))
        scripts = {}
        for student in across_the_range({each: marks[each].total for each in marks}, size):
            work = read_submission(writer.folders(student).notebook, assignment)
            script = Script(
                marks[student], results[student], work, read_events(mark_store, student)
            )
            identity, expected_file = identities[student], f"{assignment.name}.ipynb"
            scripts[student], left_in = disguised(script, identity, class_list, expected_file)
            notices.add("Who they are, which the zip does not say", f"{identity.number}: {student}")
            if left_in:
                heading = "Names left in, as the worksheet or Python uses the same word"
                notices.add(heading, f"{identity.number}: {', '.join(sorted(left_in))}")
    unfinished = {each.student for each in standings if each.student in marks and each.obstacle}
    left_out = [each.student for each in standings if each.handed_in and each.student not in marks]
    sample = [(script.marks, student not in unfinished) for student, script in scripts.items()]
    index = render_index(
        assignment.worksheet, marks, results, sample, len(unfinished), len(left_out)
    )
    files = {
        "index.html": index.encode(errors="replace"),
        "scheme.html": render_scheme(assignment, rubrics).encode(errors="replace"),
        "worksheet.ipynb": to_bytes(notebook(assignment.worksheet)),
        "model-answers.ipynb": to_bytes(notebook(assignment.worksheet, assignment.solved)),
    }
    for script in scripts.values():
        files |= _script_files(assignment, rubrics, script)
    notices.remarks += keep_foreign(path, _SIGNATURE)
    write_zip(path, files.items(), _SIGNATURE, private=not course.directory.groupshared)
    notices.headline = f"Wrote {path}, with {count(len(scripts), 'script')} of {len(marks)}."
    for student in left_out:
        notices.add("Left out, as they have no mark", student)
    if unfinished:
        notices.remarks.append(f"It says that marking is not finished for {len(unfinished)}.")
    notices.remarks.append(_LOOK_FIRST)
    return notices


def _usable_marks(standings: list[Standing], name: str) -> dict[str, Marks]:
    """Return the marks of those who have any. They must be from the scheme that the pack shows."""
    if stale := [each for each in standings if each.obstacle is Obstacle.STALE]:
        raise UserError(
            f"The work or the checks have changed for {count(len(stale), 'student')} since "
            f"grading; run `clustergrade grade {name}` first."
        )
    marks = {each.student: each.marks for each in standings if each.marks}
    if usable := {student: each for student, each in marks.items() if has_any_score(each)}:
        return usable
    raise UserError(f"No submission of {name} has a mark yet.")


def across_the_range(totals: Mapping[str, float], size: int) -> list[str]:
    """Return the students whose totals are nearest to evenly spaced ones, lowest first."""
    left = _ranked(totals)
    size = min(size, len(left))
    low, high = totals[left[0]], totals[left[-1]]
    shares = [step / (size - 1) for step in range(size)] if size > 1 else [0.5]
    chosen = set()
    # The ends choose first, so that no other place can take the lowest or the highest.
    for share in sorted(shares, key=lambda share: -abs(share - 0.5)):
        distances = [abs(totals[student] - low - share * (high - low)) for student in left]
        chosen.add(left.pop(distances.index(min(distances))))
    return [student for student in _ranked(totals) if student in chosen]


def _ranked(totals: Mapping[str, float]) -> list[str]:
    """Ties are broken by a hash, since an alphabetical order would hint at the names."""
    return sorted(totals, key=lambda student: (totals[student], digest([student])))


def _identities(
    standings: list[Standing], marks: Mapping[str, Marks], typed_ids: Mapping[str, str]
) -> dict[str, Identity]:
    """Number the whole class, those with marks first, and gather what each is called."""
    totals = {each.student: float("inf") for each in standings}
    totals |= {student: each.total for student, each in marks.items()}
    width = len(str(len(totals)))
    numbers = {student: f"candidate{n:0{width}}" for n, student in enumerate(_ranked(totals), 1)}
    identities = {}
    for standing in standings:
        student, link = standing.student, standing.link
        ids, names = [student], []
        if not link.group:  # an id such as "ann.lee" may be all that is known of a name
            names.append(" ".join(re.findall(r"[^\W\d_]{3,}", student.partition("@")[0])))
        for person in [standing.person, *link.people]:
            ids += [person.id, person.login, person.number, person.email]
            names.append(person.name)
        for sender in link.senders:
            ids.append(sender.id)
            # A group's name is made of words such as "Team", which must not be looked for alone.
            (ids if sender.name == link.group else names).append(sender.name)
        # A typed id may be a classmate's, or any word at all.
        typed = typed_ids.get(student, "")
        if typed not in totals and any(map(str.isdigit, typed)):
            ids.append(typed)
        identities[student] = Identity(numbers[student], [*ids, link.group], names)
    return identities


def _common_text(assignment: Assignment) -> str:
    """Return words that anybody's work may hold, even if a student is called Max or Ward."""
    cells = [cell.source for cell in assignment.worksheet.cells]
    return "\n".join([*cells, *assignment.solved.values(), *dir(builtins), *keyword.kwlist])


def _script_files(
    assignment: Assignment, rubrics: Mapping[str, list[Item]], script: Script
) -> Iterator[tuple[str, bytes]]:
    worksheet, folder = assignment.worksheet, f"scripts/{script.marks.student}"
    lacking = unearned(worksheet, rubrics, script.marks)
    page = render_page(worksheet, script.result, script.marks, script.work, lacking, stamp="")
    yield f"{folder}/feedback.html", page.encode(errors="replace")
    yield f"{folder}/script.ipynb", autograded_notebook(worksheet, script.work, script.result)
    yield f"{folder}/history.csv", history_sheet(script.history)
