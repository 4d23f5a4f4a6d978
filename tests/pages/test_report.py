"""`clustergrade report`, in a real browser."""

import re

import numpy as np
from playwright.sync_api import expect

from helpers import (
    LATER,
    SOLVED,
    VARIANTS,
    Book,
    each_worksheet,
    run,
)

ORIGINAL = VARIANTS["kmeans", "plain-python"]
DISGUISED = re.sub(r"\b(labels|centroids|points|members)\b", r"my_\1", ORIGINAL).replace(
    ":\n", ":  # mine\n\n"
)


def test_the_report(course, page):
    hostile = 'support_for_three = "<img src=x onerror=ran=1>"\niris_k = 7'
    work = {
        "ann": {"kmeans": ORIGINAL, "inertia": SOLVED["inertia"], "means": SOLVED["means"]},
        "bob": {"kmeans": DISGUISED, "inertia": SOLVED["inertia"]},
        "cat": {
            "kmeans": VARIANTS["kmeans", "manhattan"],
            "inertia": VARIANTS["inertia", "unsquared"],
            "iris-elbow-reading": hostile,
        },
        "dan": {"inertia": VARIANTS["inertia", "ignores-labels"], "iris-elbow-reading": hostile},
    }
    with course.gradebook() as gradebook:
        gradebook.update_or_create_assignment("clustering", duedate="2027-03-02 00:00 UTC")
        gradebook.add_student("absent")
    for student, answers in work.items():
        course.hand_in(student, Book(answers), *[LATER] * (student == "dan"))
    course.hand_in("eve", b"")
    course.regrade()
    scores = course.scores()
    said = run("clustergrade", "report", "clustering", cwd=course.path).stdout
    assert course.scores() == scores
    report = course.path / "clustering-report.html"
    assert str(report) in said
    assert report.stat().st_mode & 0o077 == 0

    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.goto(report.as_uri())
    expect(page.locator("#spread dd")).to_have_text(["5", "1.78", "19.2", "29"])
    correlation = np.corrcoef([4, 4, 2.4, 1.78], [25, 20, 12, 0])[0, 1]
    expect(page.locator("tr", has_text="3. Inertia").locator("td")).to_have_text(
        ["76%", "0", f"{correlation:.2f}"]
    )
    expect(page.locator("#mistakes summary").first).to_have_text("2 wrong-inertia 3. Inertia")
    example = page.locator("#mistakes pre").first
    assert not example.evaluate("element => element.checkVisibility()")
    page.emulate_media(media="print")
    assert example.evaluate("element => element.checkVisibility()")
    page.emulate_media(media="screen")
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page.locator("#mistakes pre").first).to_be_visible()
    expect(page.locator("#slips summary")).to_have_text(
        "1 missing-square 3. Inertia (1); 4. k-means (1)"
    )
    expect(page.locator("#choices summary")).to_have_text(re.compile("2 .*You gave 7 for iris_k"))
    for line in ("absent", "dan: 3 days and 10 hours", "eve: clustering.ipynb is empty"):
        expect(page.locator("#people")).to_contain_text(line)
    expect(page.locator("#alike summary")).to_have_text(
        ["ann: 2 questions", "bob: 3. Inertia", "ann, bob: 4. k-means"]
    )
    expect(page.locator("#alike details").last.locator("pre:has(mark)")).to_have_count(2)
    expect(page.locator("img, script")).to_have_count(0)
    page.set_viewport_size({"width": 380, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") <= 380
    assert requests == [report.as_uri()]


@each_worksheet
def test_each_written_reason_has_a_rubric_that_adds_up(assignment):
    rubrics = {
        id: sum(item.points for item in rubric.items) for id, rubric in assignment.rubrics.items()
    }
    assert rubrics == {task.id: task.points for task in assignment.worksheet.tasks if task.prose}
