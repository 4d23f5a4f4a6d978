"""`clustergrade gradescope`: the zip, with this engine and the library versions that are here."""

import importlib.metadata
import re
import sys
from collections.abc import Iterator
from pathlib import Path

from ...content.assignment import Assignment
from ...content.edition_file import EDITION_FILE
from ...content.fingerprints import PACKAGE
from ...content.loading import CONTENT_FOLDERS
from ...core.files import keep_foreign, write_zip
from ...core.notices import Notices
from .results import not_graded


def _requirements() -> Iterator[str]:
    """Yield the lines of a requirements file that pins each dependency to its version here."""
    for line in importlib.metadata.requires("clustergrade") or []:
        if "extra ==" not in line:
            name = re.split(r"[^\w.-]", line)[0]
            try:
                yield f"{name}=={importlib.metadata.version(name).partition('+')[0]}\n"
            except importlib.metadata.PackageNotFoundError:
                # A Linux-only dependency is not installed here if this is another system.
                yield f"{line}\n"


def _files_to_zip(folder: Path, under: str) -> Iterator[tuple[str, bytes]]:
    """Yield each file in `folder` with its name in the zip, leaving out the shipped assignments."""
    for path in sorted(folder.rglob("*")):
        inner = path.relative_to(folder)
        if path.is_file() and "__pycache__" not in inner.parts and inner.parts[0] != "shipped":
            yield f"{under}/{inner.as_posix()}", path.read_bytes()


def write_bundle(assignment: Assignment, path: Path) -> Notices:
    worksheet = assignment.worksheet
    # Loading these reports any mistake in the assignment now, rather than on Gradescope.
    _ = assignment.questions, assignment.solved
    files = {
        name: (Path(__file__).parent / name).read_text("utf-8").encode()  # with Unix line ends
        for name in ("setup.sh", "run_autograder")
    }
    files |= {
        "assignment": assignment.name.encode(),
        f"course/{EDITION_FILE}": assignment.edition.encode(),
        "python-version": "{}.{}".format(*sys.version_info).encode(),
        "requirements.txt": "".join(_requirements()).encode(),
        "unfinished.json": not_graded("grading did not finish"),
    }
    files |= _files_to_zip(PACKAGE, "engine/clustergrade")
    for folder in CONTENT_FOLDERS:
        files |= _files_to_zip(assignment.root / folder, f"course/{folder}")
    signature = b"An autograder written by clustergrade"
    kept = keep_foreign(path, signature)
    write_zip(path, files.items(), signature, private=True)
    automatic = sum(task.points for task in worksheet.tasks if not task.prose)
    notices = Notices(f"Wrote {path}. It holds the solutions, so give it only to Gradescope.")
    notices.remarks += [*kept, f"Set the autograder's points to {automatic:g}."]
    for task in worksheet.tasks:
        if task.prose and task.points:
            line = f"{task.number}. {task.title} ({task.points:g} points)"
            notices.add("Enable manual grading in the settings, and add these to the outline", line)
    return notices
