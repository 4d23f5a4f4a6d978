"""The feedback page, in a real browser."""

import pytest
from playwright.sync_api import expect

from helpers import CLUSTERING, SOLVED, VARIANTS, Book

HOSTILE = "</code></pre><script>window.ran = 1</script><img src=x onerror='window.ran = 1'>"
PIXEL = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNkYPhfDwAChwGA60e6kgAAAABJRU5ErkJggg=="


@pytest.fixture(scope="module")
def pages(new_course):
    course = new_course()
    ann = (
        Book()
        .answer("kmeans", VARIANTS["kmeans", "manhattan"])
        .answer("means", VARIANTS["means", "divides-by-n"])
    )
    ann.answer("linkage-why", r"It is **chaining**, as $d = \min_{a,b} d(a, b)$.")
    ann["iris-grid"]["outputs"] = [{"output_type": "display_data", "data": {"image/png": PIXEL}}]
    course.hand_in("ann", ann)
    answers = {
        "kmeans": f"def kmeans(k, X):\n    raise ValueError({HOSTILE!r})",
        "linkage": f"worst_linkage = {HOSTILE!r}",
    }
    answers["linkage-why"] = (
        f"{HOSTILE} [a](javascript:ran=1) ![b](b.png) $\\text{{{HOSTILE}}}\\href{{javascript:ran=1}}{{c}}$"
    )
    course.hand_in("eve", {"<img src=x onerror=ran=1>.ipynb": Book(answers)})
    course.hand_in("nil", Book({}))
    course.regrade()
    course.mark("ann", "linkage-why", 2, "Good.")
    course.regrade()
    return course


def test_it_shows_the_total_then_each_answer_its_mark_and_its_fault(pages, page):
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.goto(pages.page("ann").as_uri())
    expect(page.locator("#total")).to_have_text("71 / 100")
    expect(page.locator("section")).to_have_count(len(CLUSTERING.worksheet.tasks))
    kmeans = page.locator("#q-kmeans")
    expect(kmeans.locator("h2")).to_contain_text("4 / 20")
    expect(kmeans.locator(".tag")).to_have_text("wrong-distance")
    expect(kmeans.locator("pre")).to_contain_text("np.abs(X[:, None] - centroids)")
    expect(kmeans.locator("svg .ring").first).to_be_visible()
    expect(page.locator("#q-means svg .ring")).to_have_count(3)
    expect(page.locator("#q-linkage-why math")).to_be_visible()
    expect(page.locator("#q-linkage-why .comment")).to_contain_text("Good.")
    assert page.locator("#q-iris-grid img").evaluate("image => image.naturalWidth") == 1
    assert [url for url in requests if not url.startswith("data:")] == [pages.page("ann").as_uri()]


def test_it_fits_a_phone(pages, page):
    page.set_viewport_size({"width": 360, "height": 700})
    page.goto(pages.page("ann").as_uri())
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_students_text_stays_text(pages, page):
    page.goto(pages.page("eve").as_uri())
    for section in ("#q-kmeans .fault", "#q-kmeans pre", "#q-linkage-why blockquote"):
        expect(page.locator(section)).to_contain_text("<script>window.ran = 1</script>")
    expect(page.locator("#repairs")).to_contain_text("<img src=x")
    expect(page.locator("script, img, section [href]")).to_have_count(0)


def test_it_shows_no_solution_and_no_hidden_check(pages, page):
    page.goto(pages.page("nil").as_uri())
    shown = page.inner_text("body")
    lines = [
        line.strip()
        for source in SOLVED.values()
        for line in source.split("\n")
        if len(line.strip()) > 12
    ]
    checks = [check.name for question in CLUSTERING.questions.values() for check in question.checks]
    assert [secret for secret in lines + checks if secret in shown] == []
    assert shown.count("No answer was given.") == len(CLUSTERING.worksheet.tasks)
