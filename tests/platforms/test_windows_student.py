"""A student on Windows unpacks the handout, and runs it in Jupyter."""

import json
import zipfile

from machines import LINUX

from helpers import Book, each_worksheet

RUN_NOTEBOOK = """
import sys, nbclient, nbformat
book = nbformat.read(sys.argv[1], 4)
nbclient.execute(book, kernel_name="python3", startup_timeout=300)
nbformat.write(book, sys.argv[1])
"""


def shown(cell):
    texts = [each.get("text") or each["data"]["text/plain"] for each in cell["outputs"]]
    return "".join("".join(text) for text in texts)


@each_worksheet
def test_a_solved_worksheet_passes_every_self_check_in_a_kernel(windows, course, assignment):
    name, downloads = assignment.name, course.path.parent / "Téléchargements de Zoë"
    LINUX.at(course.path)("handout", name)
    with zipfile.ZipFile(course.path / f"{name}.zip") as handout:
        handout.extractall(downloads)
    book = Book(assignment=assignment).insert(
        assignment.worksheet.cells[0].id, "import sys\nassert sys.platform == 'win32'"
    )
    path = downloads / name / "mon devoir d'été.ipynb"
    path.write_bytes(bytes(book))

    windows.run([*windows.python, "-c", RUN_NOTEBOOK, path.name], path.parent)

    cells = [cell for cell in json.loads(path.read_bytes())["cells"] if cell["cell_type"] == "code"]
    *singly, together = [cell for cell in cells if "check(" in "".join(cell["source"])]
    count = len(assignment.code_tasks)
    assert sum("passed the self-check" in shown(cell) for cell in singly) == count
    assert f"{count} of {count} passed" in shown(together)
