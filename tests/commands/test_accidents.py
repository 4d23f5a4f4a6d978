"""A class in which everyone's work is right and everyone had an accident, graded by one command."""

import copy
import json

import jupytext
import nbformat
import pytest
from nbconvert import PythonExporter

from helpers import AUTOMATIC, SOLVED, VARIANTS, Book, zipped

NAME = "clustering.ipynb"
PROSE = {"blobs-elbow-why", "iris-elbow-why", "linkage-why", "gmm-means-why"}
BLANK = Book({})


def edited(change):
    book = Book()
    change(book)
    return book


def duplicated(id, source=None):
    def change(book):
        twin = copy.deepcopy(book[id]) | {"id": "twin"} | ({"source": source} if source else {})
        book.cells.insert(book.cells.index(book[id]) + 1, twin)

    return edited(change)


def split(id, before):
    first, _, second = SOLVED[id].partition(before)
    return Book().answer(id, first).insert(id, before + second)


def below_the_stubs():
    book = Book({})
    for id, source in SOLVED.items():
        book.insert(id, source, markdown=id in PROSE)
    return book


def at_the_end():
    book = Book({id: SOLVED[id] for id in PROSE})
    setup = {
        cell["id"].partition("-setup")[0]: cell["source"]
        for cell in book.cells
        if "-setup" in cell["id"]
    }
    for id in (id for id in SOLVED if id not in PROSE):
        book.insert(book.cells[-1]["id"], f"{setup.get(id, '')}\n{SOLVED[id]}")
    return book


def from_colab():
    book = Book().insert(
        "assign-setup-1", "from google.colab import drive\ndrive.mount('/content/drive')"
    )
    for number, cell in enumerate(book.cells):
        cell["metadata"] = {"id": f"aB{number}", "colab": {}}
        del cell["id"]
    book.data |= {"nbformat_minor": 0, "metadata": {"colab": {"provenance": []}}}
    return book


def copied_from_another_question():
    book = (
        Book()
        .answer("iris-elbow", BLANK["iris-elbow"]["source"])
        .insert("iris-elbow", SOLVED["iris-elbow"])
    )
    book.cells[book.cells.index(book["iris-elbow"]) + 1]["metadata"] = book["blobs-elbow"][
        "metadata"
    ]
    return book


NODE = nbformat.reads(bytes(Book()).decode(), 4)
FILES = {
    "renamed": {"clustering (1).ipynb": Book()},
    "other-suffix": {"clustering.ipynb.txt": Book()},
    "subfolder": {"week 3/clustering.ipynb": Book()},
    "zip": {"work.zip": zipped({"lab/mine.ipynb": Book(), "__MACOSX/lab/._mine.ipynb": b"\0"})},
    "beside-original": {NAME: BLANK, "clustering-Copy1.ipynb": Book()},
    "beside-older-copy": {NAME: Book({"kmeans": SOLVED["kmeans"]}), "final.ipynb": Book()},
    "stray-files": {
        NAME: Book(),
        "clustering.html": b"<p>mine",
        "notes.pdf": b"%PDF",
        "labkit/__init__.py": b"1/0",
    },
    "byte-order-mark": {NAME: b"\xef\xbb\xbf" + bytes(Book())},
    "utf-16": {NAME: bytes(Book()).decode().encode("utf-16")},
    "crlf": {NAME: bytes(Book()).replace(b"\n", b"\r\n").replace(b"\\n", b"\\r\\n")},
    "colab": {NAME: from_colab()},
    "vs-code-script": {"clustering.py": jupytext.writes(NODE, "py:percent").encode()},
    "jupyter-script": {"clustering.py": PythonExporter().from_notebook_node(NODE)[0].encode()},
    "own-module": {
        NAME: Book().answer("kmeans", "from mine import kmeans"),
        "mine.py": b"import numpy as np\n" + SOLVED["kmeans"].encode(),
    },
}
CELLS = {
    "import-for-one-branch-made-later": Book()
    .answer("kmeans", SOLVED["kmeans"].replace("rng.choice", "random.choice"))
    .insert("check-gmm", "import random"),
    "duplicated": duplicated("kmeans"),
    "stub-duplicated-below": duplicated("kmeans", BLANK["kmeans"]["source"]),
    "split-in-a-function": split("kmeans", "        nearest ="),
    "split-in-a-loop": split("dendrograms", "    ax.set_title"),
    "given-cells-deleted": Book().delete("check-kmeans", "assign-setup-2", "iris-elbow-setup-1"),
    "reversed": edited(lambda book: book.cells.reverse()),
    "markdown": edited(lambda book: book["kmeans"].update(cell_type="markdown")),
    "fenced": edited(
        lambda book: book["gmm"].update(cell_type="raw", source=f"```python\n{SOLVED['gmm']}\n```")
    ),
    "prose-as-code": edited(lambda book: book["linkage-why"].update(cell_type="code")),
    "stripped": Book().strip(),
    "only-code-and-stripped": edited(
        lambda book: book.cells.__setitem__(
            slice(None),
            [c for c in book.cells if "-text-" not in c["id"] and "check-" not in c["id"]],
        )
    ).strip(),
    "below-the-stubs": below_the_stubs(),
    "at-the-end": at_the_end(),
    "copied-from-another-question": copied_from_another_question(),
    "helper-defined-later": Book()
    .answer("kmeans", "def kmeans(k, X):\n    return helper(k, X)")
    .insert("check-gmm", SOLVED["kmeans"].replace("def kmeans", "def helper")),
    "import-made-later": Book()
    .prefix("iris-kmeans", "X = pd.DataFrame(X).values")
    .answer(
        "iris-kmeans",
        "iris_model = KMeans(3).fit(pd.DataFrame(X))\niris_centroids = iris_model.cluster_centers_",
    )
    .insert("check-gmm", "import pandas as pd"),
}
CODE = {
    "magics": "%matplotlib inline\n%load_ext autoreload\n%time a = 1\n%timeit a + 1\nnp.mean?\n%nonsense",
    "progress-bar": "from tqdm.notebook import tqdm\nlist(tqdm(range(3)))",
    "cell-magic": "%%time",
    "installs": "!pip install numpy\n%pip install seaborn",
    "input": "name = input('Name? ')\nk = int(input())",
    "warnings": "import warnings\nwarnings.warn('careful')\nnp.mean([])",
    "flood": "import os\nprint('x' * 3_000_000)\nfor i in range(100_000): print(i)\nos.write(1, b'x' * 10**6)",
    "exit": "exit()\nquit()\nimport sys\nsys.exit(1)",
    "hard-exit": "import os\nos._exit(0)",
    "segfault": "import ctypes\nctypes.string_at(0)",
    "syntax-errors": "print 'hello'\nx = (1,\ns = 'open\nreturn 3\ny = 1\n    z = 2",
    "chdir": "import os\nos.chdir('/')\nos.chdir('C:/Users/me')",
    "sleep": "import time\ntime.sleep(10**6)",
    "memory": "hoard = []\nwhile True: hoard.append(bytearray(10**8))",
    "endless-with-bare-except": "while True:\n    try:\n        sum(range(1000))\n    except:\n        pass",
}
CLASS = (
    FILES
    | {name: {NAME: book} for name, book in CELLS.items()}
    | {name: {NAME: Book().prefix("kmeans", code)} for name, code in CODE.items()}
    | {
        "names-reused": {
            NAME: Book()
            .insert("check-iris-kmeans", "X = kmeans = inertia = np.eye(2)")
            .insert("check-kmeans", "X = 3")
        }
    }
)
GUESSES = {
    "abandoned-draft": (
        {NAME: Book().insert("kmeans", "def kmeans(k, X):\n    return 0")},
        AUTOMATIC,
        "an earlier, better one was marked",
    ),
    "second-guess": (
        {NAME: Book().insert("check-linkage", "smallest_cluster = 3")},
        AUTOMATIC,
        "linkage was marked at its check cell, but a later cell changes it",
    ),
    "misspelt": (
        {NAME: Book().answer("means", SOLVED["means"].replace("cluster_means", "cluster_mean"))},
        AUTOMATIC - 5,
        "under a misspelt name",
    ),
    "two-versions": (
        {NAME: Book(), "v2.ipynb": Book().answer("kmeans", VARIANTS["kmeans", "medians"])},
        AUTOMATIC,
        "v2.ipynb has different answers",
    ),
    "damaged-beside-blank": (
        {NAME: BLANK, "mine.ipynb": bytes(Book())[:5000]},
        0,
        "mine.ipynb is damaged",
    ),
    "pdf-beside-blank": ({NAME: BLANK, "mine.pdf": b"%PDF"}, 0, "mine.pdf cannot be marked"),
    "empty": ({NAME: b""}, 0, "clustering.ipynb is empty"),
    "only-html": ({"mine.html": b"<p>"}, 0, "no notebook or script was handed in"),
    "missing-package": (
        {
            NAME: Book()
            .prefix("kmeans", "import fastmath as fm")
            .answer("inertia", "import fastmath as fm\ndef inertia(*a):\n    return fm.sse(*a)")
        },
        AUTOMATIC - 4,
        "a package that the grader does not have",
    ),
}


@pytest.fixture(scope="module")
def marked(new_course):
    course = new_course()
    for student, files in (CLASS | {name: each[0] for name, each in GUESSES.items()}).items():
        course.hand_in(student, files)
    submitted = {
        path: path.read_bytes() for path in course.path.glob("submitted/**/*") if path.is_file()
    }
    summary = course.grade()
    assert submitted == {
        path: path.read_bytes() for path in course.path.glob("submitted/**/*") if path.is_file()
    }
    return course, summary, course.scores()


@pytest.mark.parametrize("student", CLASS)
def test_an_accident_costs_nothing(marked, student):
    course, _, scores = marked
    assert scores[student] == AUTOMATIC
    assert course.awaiting(student) == PROSE
    assert "Inertia keeps falling" in course.page(student).read_text()
    notebook = course.path / "autograded" / student / "clustering" / NAME
    nbformat.validate(json.loads(notebook.read_bytes()))


@pytest.mark.parametrize("student", GUESSES)
def test_a_guess_or_unreadable_work_is_flagged_with_its_cause(marked, student):
    course, summary, scores = marked
    _, score, cause = GUESSES[student]
    assert scores[student] == score
    assert course.awaiting(student) - PROSE
    assert any(line.startswith(f"  {student}: ") and cause in line for line in summary.split("\n"))
    assert cause in course.page(student).read_text()


@pytest.mark.parametrize(
    ("student", "repair"),
    [
        ("renamed", "Marked clustering (1).ipynb in place of clustering.ipynb."),
        ("byte-order-mark", "Ignored a byte-order mark."),
        ("duplicated", "Read a duplicated or split cell together with its original."),
        ("markdown", "Ran code that was in a Markdown cell."),
        ("installs", "Ignored shell commands"),
        ("segfault", "Skipped statements that failed"),
        ("endless-with-bare-except", "Skipped statements that never ended"),
    ],
)
def test_repairs_are_reported(marked, student, repair):
    course, summary, _ = marked
    assert repair in summary
    assert repair in course.page(student).read_text()


def test_feedback_is_filed_under_the_name_that_the_student_will_fetch(marked):
    course = marked[0]
    assert (
        course.page("renamed").with_name("clustering (1).html").read_text()
        == course.page("renamed").read_text()
    )
    assert [path.name for path in course.page("stray-files").parent.glob("*.html")] == [
        "clustering.html"
    ]
    assert "<p>mine" not in course.page("stray-files").read_text()
