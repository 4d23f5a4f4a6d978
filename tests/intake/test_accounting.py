"""Every file, attempt and piece of text is marked, shown to a marker, irrelevant, or flagged."""

import gzip
import io
import tarfile

import pytest

from downloads import BLANK, HALF, RIGHT
from exports import WITH_TEXT
from helpers import HIERARCHICAL, KMEANS, LATER, SOLVED, VARIANTS, Book, reasons
from marking import opening_cards

NAME, WHY, PROMPT = "clustering.ipynb", "blobs-elbow-why", "blobs-elbow-why-text-1"
WORDS = "More clusters always lower it, so the least is at the largest k."
PROSE = [id for id in SOLVED if id.endswith("-why")]


def added_to(id, text):
    book = Book({})
    return book.answer(id, book[id]["source"] + text)


PLACES = {
    "over the prompt": Book({}).answer(PROMPT, WORDS),
    "under the prompt": added_to(PROMPT, f"\n\n{WORDS}"),
    "on the prompt's line": added_to(PROMPT, f" {WORDS}"),
    "above the prompt": Book({}).prefix(PROMPT, WORDS),
    "in the next heading": Book({}).prefix("iris-kmeans-text-1", WORDS),
    "under its own heading": Book({WHY: f"### My answer\n{WORDS}"}),
    "in a comment": Book({"blobs-elbow-reading": f"blobs_k = 3  # {WORDS}"}),
    "in a check cell": added_to("check-blobs-elbow-reading", f"\n# {WORDS}"),
    "with no # before it": Book({"blobs-elbow-reading": f"blobs_k = 3\n{WORDS}"}),
    "printed": Book({}).insert(WHY, f"print({WORDS!r})"),
    "in a variable": Book({"iris-elbow": f'reason = """{WORDS}"""'}),
    "at the end": Book({}).insert("check-gmm-scatter", WORDS, markdown=True),
    "with another answer": Book({"linkage-why": f"It chains.\n\nAs for question 9: {WORDS}"}),
    "above another answer": Book({"iris-elbow-why": f"{WORDS}\n\n{SOLVED['iris-elbow-why']}"}),
    "in a function": Book({"kmeans": f"def kmeans(k, X):\n    pass  # Q9: {WORDS}"}),
}


@pytest.mark.parametrize("place", PLACES)
def test_prose_reaches_the_marker_from_anywhere(read, place):
    for work in [bytes(PLACES[place]), *(export(PLACES[place]) for export in WITH_TEXT.values())]:
        answer = read(work).answer(WHY)
        assert WORDS in answer
        assert "why look for a bend" not in answer


@pytest.mark.parametrize(
    "book",
    [
        Book({}),
        Book({id: source for id, source in SOLVED.items() if id not in PROSE}),
        Book(
            {"gmm": "# fit it\nplt.title('Gaussian mixture of the irises, with three components')"}
        ),
        Book({"linkage-why": WORDS}),
        Book({}).insert("assign-text-1", "Ada Okafor\n\nStudent number: s1002003", markdown=True),
    ],
)
def test_with_nothing_that_could_be_the_answer_prose_is_blank(read, book):
    for work in [bytes(book), *(export(book) for export in WITH_TEXT.values())]:
        assert read(work).answer(WHY) == ""


@pytest.mark.parametrize(
    ("book", "is_flagged"),
    [
        (Book({}).insert("linkage", "Single is the worst, with 2 flowers.", markdown=True), True),
        (Book({"linkage": "worst_linkage = ...  # single"}), True),
        (Book({"inertia": "\n".join(f"# {line}" for line in SOLVED["inertia"].split("\n"))}), True),
        (Book({}).prefix("linkage", "# TODO"), False),
        (Book({}).insert("kmeans", "I ran out of time for this one, sorry.", markdown=True), False),
    ],
)
def test_words_where_code_was_wanted(graded, book, is_flagged):
    result = graded(bytes(book), only=["inertia", "kmeans", "linkage"])
    assert reasons(result) == (["answered_in_words"] if is_flagged else [])


@pytest.mark.parametrize(
    ("question", "answer", "flags"),
    [
        ("blobs-elbow", "wcss = [KMeans(k).fit(X).inertia_ for k in range(1, 11)]", ["other_name"]),
        ("inertia", SOLVED["inertia"].replace("def inertia", "def cost"), ["other_name"]),
        ("linkage", "def answer():\n    worst_linkage = 'single'\nanswer()", ["never_set"]),
        ("linkage", "worst_linkage = 'single'\nworst_linkage = ...", ["never_set"]),
        (
            "inertia",
            SOLVED["inertia"].replace("### BEGIN SOLUTION", "raise NotImplementedError()"),
            ["never_set"],
        ),
        ("gmm", "mixture_means = mixture.means_", []),
        ("blobs-elbow", "ks = range(1, 11)\nwcss = []", []),
        ("linkage", "worst_linkage = 'ward'\nsmallest_cluster = ...", []),
        (
            "inertia",
            "def inertia(X, c, labels):\n    total = 0\n    raise NotImplementedError()",
            [],
        ),
    ],
)
def test_an_answer_that_is_out_of_reach_is_flagged_and_unfinished_work_is_not(
    graded, question, answer, flags
):
    result = graded(bytes(Book({question: answer})), only=[question])
    assert (result.questions[question].fraction, reasons(result)) == (0, flags)


def test_written_answers_in_a_second_notebook_reach_the_marker(read):
    assert read({NAME: HALF, "reasons.ipynb": bytes(Book({WHY: WORDS}))}).answer(WHY) == WORDS


def tarred(name, data, packing):
    with tarfile.open(fileobj=(buffer := io.BytesIO()), mode=f"w:{packing}") as archive:
        member = tarfile.TarInfo(name)
        member.size = len(data)
        archive.addfile(member, io.BytesIO(data))
    return buffer.getvalue()


def saying(line):
    return bytes(Book({"assign": f"{line}\n{SOLVED['assign']}", "means": SOLVED["means"]}))


FULL, OTHER = bytes(Book()), bytes(Book(assignment=HIERARCHICAL))
CHANGED = bytes(Book().answer("kmeans", VARIANTS["kmeans", "medians"]))
BACKUP = ".ipynb_checkpoints/clustering-checkpoint.ipynb"


@pytest.mark.parametrize(
    ("files", "marked", "flags"),
    [
        ({NAME: HALF, "w.tar.gz": tarred(NAME, FULL, "gz")}, f"w.tar.gz/{NAME}", []),
        ({NAME: HALF, "w.txz": tarred(NAME, FULL, "xz")}, f"w.txz/{NAME}", []),
        ({NAME: HALF, "w.tar": tarred(NAME, FULL, "")}, f"w.tar/{NAME}", []),
        ({NAME: HALF, "w.ipynb.gz": gzip.compress(FULL)}, "w.ipynb", []),
        ({NAME: BLANK, "labkit/mine.ipynb": FULL}, "labkit/mine.ipynb", []),
        ({NAME: BLANK, "answers.txt": KMEANS.encode()}, "answers.txt", []),
        ({NAME: HALF, "final.py": KMEANS.encode()}, NAME, ["rival_file"]),
        ({NAME: HALF, "final.rar": b"Rar!\x1a\x07"}, NAME, ["unreadable_file"]),
        ({NAME: HALF, "by hand.jpg": b"\xff\xd8"}, NAME, ["unmarked_file"]),
        ({NAME: HALF, "w.tgz": tarred(NAME, FULL, "gz")[:999]}, NAME, ["unreadable_file"]),
        ({NAME: saying("# see why.pdf"), "why.pdf": b"%PDF"}, NAME, ["unmarked_file"]),
        ({NAME: saying("plt.savefig('why.pdf')"), "why.pdf": b"%PDF"}, NAME, []),
        (
            {NAME: saying("import sklearn.cluster"), "cluster.py": KMEANS.encode()},
            NAME,
            ["rival_file"],
        ),
        ({NAME: saying("from cluster import kmeans"), "cluster.py": KMEANS.encode()}, NAME, []),
        ({NAME: HALF, BACKUP: FULL}, NAME, ["rival_file"]),
        ({NAME: FULL, BACKUP: CHANGED}, NAME, []),
        ({NAME: FULL, "hierarchical.ipynb": OTHER, "me.pdf": b"%PDF"}, NAME, []),
        (
            {NAME: HALF, "iris.csv": b"1", "requirements.txt": b"numpy", ".gitignore": b"*"},
            NAME,
            [],
        ),
        *(({NAME: FULL, "a.py": each(Book()).encode()}, NAME, []) for each in WITH_TEXT.values()),
        ({NAME: OTHER}, "", ["other_worksheet"]),
        ({NAME: bytes(Book({}, HIERARCHICAL))}, "", ["other_worksheet"]),
        ({NAME: bytes(Book(assignment=HIERARCHICAL).strip())}, "", ["other_worksheet"]),
        ({NAME: BLANK, "hierarchical.ipynb": OTHER}, "", ["other_worksheet"]),
        ({"a.gz": gzip.compress(bytes(210 * 2**20), 1)}, "", ["unreadable"]),
    ],
)
def test_each_file_is_accounted_for(read, graded, files, marked, flags):
    submission = read(files)
    assert (submission.file, reasons(graded(files, only=[]))) == (marked, flags)


def test_reasons_in_another_file_are_put_before_the_marker(lms, course):
    code = Book({id: source for id, source in SOLVED.items() if id not in PROSE})
    course.hand_in("ann", {NAME: code, "reasons.pdf": b"%PDF ann"})
    course.hand_in("bob", {NAME: code, "reasons.pdf": b"%PDF bob"})
    course.hand_in("cat", {NAME: code, "reasons.txt": WORDS.encode()})
    assert "ann: reasons.pdf cannot be marked automatically" in course.regrade()
    assert lms.totals() == {}
    with opening_cards(course) as open_card:
        opened = [open_card(WHY, student) for student in ("ann", "bob", "cat")]
    assert [each["progress"]["total"] for each in opened] == [3, 3, 3]
    assert [each["card"]["students"] for each in opened] == [["ann"], ["bob"], ["cat"]]
    shown = [each["work"] for each in opened]
    for expected in ("base64,JVBERiBhbm4=", "base64,JVBERiBib2I=", WORDS):
        assert sum(expected in card for card in shown) == 1


def test_a_later_attempt_that_cannot_be_marked_is_flagged(lms, course):
    attempts = {
        "other-sheet": [RIGHT, OTHER],
        "cut-off": [HALF, FULL[:9000]],
        "template": [RIGHT, BLANK],
        "half-each": [HALF, RIGHT],
        "put-right": [OTHER, FULL[:9000], BLANK, RIGHT],
    }
    download = {
        f"Lab_{student}_attempt_2027-03-0{day}-09-00-00_lab.ipynb": data
        for student, files in attempts.items()
        for day, data in enumerate(files, 1)
    }
    lms.take(download)
    summary = course.regrade()
    assert course.scores() == dict.fromkeys(attempts, 20) | {"cut-off": 10}
    assert lms.totals() == {"put-right": 20}
    for cause in (
        "does not look like this",
        "is damaged",
        "has no answers",
        "answers assign, means",
    ):
        assert cause in summary
    lms.take(
        download
        | {
            "Lab_template_attempt_2027-03-09-09-00-00_lab.ipynb": bytes(
                Book({"kmeans": "# again\n" + KMEANS})
            )
        }
    )
    course.regrade()
    assert lms.totals() == {"put-right": 20, "template": 20}


def test_the_template_handed_in_over_graded_work_takes_nothing_away(course):
    course.hand_in("ann", RIGHT)
    course.regrade()
    course.hand_in("ann", BLANK, LATER)
    assert (
        "ann: the work that was handed in last has no answers; the marks shown" in course.regrade()
    )
    assert course.scores() == {"ann": 20}
    assert "rng.integers" in (course.path / "autograded/ann/clustering" / NAME).read_text()


@pytest.mark.parametrize("built", [True, False])
def test_rewording_a_prompt_changes_nobodys_answer(course, built):
    under = PLACES["under the prompt"]
    works = {
        "under": {NAME: under},
        "blank": {NAME: Book({})},
        "script": {"a.py": WITH_TEXT["nbconvert"](under).encode()},
    }
    for student, files in works.items():
        course.hand_in(student, files)
    course.regrade()
    course.mark("under", WHY, 2)
    course.mark("script", WHY, 1)
    before = {student: course.awaiting(student) for student in works}
    course.edit(
        "assignments/clustering/worksheet.py",
        "In two or three sentences: why look for a bend, and not simply take the $k$ with the least inertia?",
        "Say briefly what makes the elbow a better guide than the minimum.",
    )
    if built:
        course.rebuild()
    for force in (False, True):
        course.regrade(force)
        assert {student: course.awaiting(student) for student in works} == before
        assert "least inertia" not in course.page("script").read_text()
        assert WORDS in course.page("script").read_text()


def test_a_submissions_flag_is_shown_when_the_first_question_is_prose(course):
    first = '# %% [markdown] question="why" points=2 title="Why?"\n# ...\n\n# %%\nfrom labkit import check'
    course.edit("assignments/clustering/worksheet.py", "# %%\nfrom labkit import check", first)
    course.edit("reference/clustering.py", "blobs_k = 3", 'blobs_k = 3\nwhy = "Because."')
    course.rebuild()
    assignment = course.opened[1]
    books = [
        Book({"why": "Mine.", "inertia": each}, assignment)
        for each in (SOLVED["inertia"], VARIANTS["inertia", "unsquared"])
    ]
    course.hand_in("ann", {NAME: books[0], "v2.ipynb": books[1]})
    cause = "v2.ipynb has different answers"
    assert cause in course.regrade()
    with opening_cards(course) as open_card:
        assert cause in open_card("why", "ann")["work"]
    course.mark("ann", "why", 2)
    assert cause in course.regrade()
    with opening_cards(course) as open_card:
        flagged = open_card("assign", "ann")
    assert cause in flagged["work"]
    assert flagged["progress"]["tabs"]["review"] == 1
    course.mark("ann", "check-assign", 0)
    assert cause not in course.regrade(force=True)
    assert (
        f"A person has looked at this: marked {NAME}, but {cause}" in course.page("ann").read_text()
    )
