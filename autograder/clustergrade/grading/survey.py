"""Finding all of an author's mistakes at once, in the files and in the model answers."""

from contextlib import closing, suppress
from dataclasses import replace

from ..content.assignment import Assignment
from ..content.labkit import released_kit
from ..content.placeholders import HEADING
from ..content.solutions import Reference
from ..content.variants import read_variants
from ..content.worksheet import Task
from ..core.errors import UserError
from ..core.notices import count
from ..core.records import Result, all_passed
from ..kit.runtime import editions
from ..kit.runtime.questions import distinct_faults
from ..kit.runtime.student import Failed
from ..sandbox.host.launcher import Launcher, Sandbox
from ..sandbox.host.session import OverBudget, Session
from .grader import SEED
from .judging import SELF_CHECK_SEED
from .pool import Pool
from .proof import grade_answers


def survey(assignment: Assignment, sandbox: Sandbox) -> list[str]:
    """Raise one `UserError` with every mistake, or return remarks on what may be a slip."""
    mistakes = _not_in_utf8(assignment)
    lenient = replace(assignment, report=mistakes.append)
    unused = _unused(lenient)
    released_kit(lenient)
    mistakes += _stray_headings(lenient)
    with editions.using(assignment.edition):
        mistakes += _in_the_model_answers(lenient, Pool(lenient, sandbox).launcher, mistakes)
    if mistakes := list(dict.fromkeys(mistakes)):
        headline = f"{assignment.name} has {count(len(mistakes), 'mistake')}"
        untried = [
            task.id
            for task in lenient.code_tasks
            if task.id not in lenient.questions or not lenient.solved[task.id]
        ]
        if untried:
            headline += f", and may have more in {', '.join(untried)}, which could not be tried"
        raise UserError(f"{headline}:", *mistakes)
    return lenient.worksheet.remarks + lenient.loaded.remarks + unused


def _not_in_utf8(assignment: Assignment) -> list[str]:
    """In another encoding, a file's accents would reach students garbled."""
    mistakes = []
    for path in [
        *assignment.folder.glob("*.toml"),
        assignment.folder / "worksheet.py",
        assignment.reference,
    ]:
        try:
            path.read_text("utf-8")
        except FileNotFoundError:  # whatever needs it will say so
            continue
        except UnicodeDecodeError as error:
            line = error.object.count(b"\n", 0, error.start) + 1
            mistakes.append(f"{path}, line {line}: this is not UTF-8; save the file as that.")
    return mistakes


def _unused(assignment: Assignment) -> list[str]:
    """What is left of a dropped question does no harm, but a misspelt id looks just the same."""
    mentions = [(part.id, part.where) for part in assignment.loaded.parts]
    mentions += [(variant.question, variant.where) for variant in read_variants(assignment)]
    for id, rubric in assignment.all_rubrics.items():
        mentions += [
            (each, str(assignment.folder / "rubrics.toml")) for each in (id, *rubric.beside)
        ]
    asked = {task.id for task in assignment.worksheet.tasks}
    first_mentions: dict[str, str] = {}
    for id, where in mentions:
        if id not in asked:
            first_mentions.setdefault(id, where)
    return [
        f"{where}: the worksheet has no question {id!r}, so this is left unused."
        for id, where in first_mentions.items()
    ]


def _stray_headings(assignment: Assignment) -> list[str]:
    advice = f"no question follows this {HEADING}; to drop a question, delete its text too."
    path = assignment.folder / "worksheet.py"
    return [f"{path}, line {line}: {advice}" for line in assignment.worksheet.stray_headings]


def _in_the_model_answers(
    assignment: Assignment, launcher: Launcher, known: list[str]
) -> list[str]:
    """A question with no points is left out, since withdrawing it is one way to get past a fault."""
    tasks = [task for task in assignment.code_tasks if task.points and assignment.solved[task.id]]
    failures = _failures(assignment, tasks, launcher, SEED, "does not earn full marks")
    if failures and (causes := _failures_of_given_cells(assignment, launcher)):
        # Most bad syntax has been reported already, by whatever read the file.
        return [
            f"{where}: this given code {failure.what}."
            for where, failure in causes.items()
            if not any(mistake.startswith(f"{where}:") for mistake in known)
        ]
    rest = [task for task in tasks if task.id not in failures]
    released = replace(assignment, checks="selfchecks")
    failures |= _failures(released, rest, launcher, SELF_CHECK_SEED, "does not pass the self-check")
    return list(failures.values())


def _failures(
    assignment: Assignment, tasks: list[Task], launcher: Launcher, seed: int, failure: str
) -> dict[str, str]:
    tasks = [task for task in tasks if task.id in assignment.questions]
    if not tasks:
        return {}
    result = grade_answers(
        assignment.solved, [task.id for task in tasks], assignment, launcher, seed
    )
    reference, found = Reference(assignment.reference), {}
    for task in tasks:
        outcomes = result.questions[task.id].outcomes
        if broken := [outcome.broke for outcome in outcomes if outcome.broke]:
            found[task.id] = f"{broken[0].removesuffix('.')}."
        elif not all_passed(outcomes):
            what = f"the model answer to {task.id!r} {failure}"
            found[task.id] = f"{reference.where(task)}: {what}. {_why(task, assignment, result)}"
    return found


def _why(task: Task, assignment: Assignment, result: Result) -> str:
    if result.obstacle:
        return f"It could not be marked: {result.obstacle.for_staff}."
    places = {check.name: check.where for check in assignment.questions[task.id].checks}
    question = result.questions[task.id]
    said = [
        f"{outcome.seen} (The check is at {places[outcome.check] or task.where}.)"
        for outcome in distinct_faults(question.outcomes)
    ]
    return " ".join(said + question.notes) or "A check was skipped."


def _failures_of_given_cells(assignment: Assignment, launcher: Launcher) -> dict[str, Failed]:
    """Run the solved notebook from the top, since a given cell that fails spoils what follows."""
    path, failures = assignment.folder / "worksheet.py", {}
    with closing(Session(launcher, assignment.files)) as session, suppress(OverBudget):
        for cell in assignment.worksheet.cells:
            if cell.kind == "answer":
                session.run_cell(assignment.solved[cell.id], seed=0)
            elif cell.kind == "setup":
                for mishap in session.run_cell(cell.source, seed=0).mishaps:
                    if mishap.failure:
                        failures[f"{path}, line {cell.line + mishap.line}"] = mishap.failure
    return failures
