"""The feedback page, in a real browser."""

import re

import pytest
from playwright.sync_api import expect

from clustergrade.commands.report import write_report
from helpers import CLUSTERING, PIXEL, SOLVED, VARIANTS, Book

HOSTILE = "</code></pre><script>window.ran = 1</script><img src=x onerror='window.ran = 1'>"

WIDE = f"${'+'.join('abcdefghijklmnopqrstuvwxyz' * 2)}$"
CHAINING, OUTLIERS = (CLUSTERING.rubrics["linkage-why"].items[n].text for n in (2, 1))


def set_deadline(course, time):
    with course.gradebook() as gradebook:
        gradebook.update_or_create_assignment("clustering", duedate=time)
    course.regrade()


@pytest.fixture(scope="module")
def pages(new_course):
    course = new_course()
    ann = (
        Book()
        .answer("kmeans", VARIANTS["kmeans", "manhattan"])
        .answer("means", VARIANTS["means", "divides-by-n"])
    )
    ann.answer("linkage-why", r"It is **chaining**, as $d = \min_{a,b} d(a, b)$.")
    ann.answer("gmm-means-why", f"{WIDE} and ${WIDE}$\n\n{'|1234.5' * 12}\n{'|-' * 12}")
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
    bob = {"means": VARIANTS["means", "divides-by-n"], "inertia": VARIANTS["inertia", "unsquared"]}
    course.hand_in("bob", Book(bob | {"gmm-means-why": "First."}), "2020-01-03 23:00 UTC")
    course.configure("c.LateSubmissionPlugin.penalty_method = 'zero'")
    course.regrade()
    course.mark("ann", "linkage-why", 1, f"- {CHAINING} (+1)\n\nGood.")
    course.mark("ann", "iris-elbow-why", 0)
    course.mark("nil", "linkage-why", 0)
    course.mark("bob", "check-means", 5)
    course.mark("bob", "check-inertia", 3.5)
    course.mark("bob", "gmm-means-why", 1, "Well put.")
    course.mark("bob", "check-assign", None, "Do try this one.")
    bob |= {"gmm-means-why": "Second.", "linkage-why": "New.", "assign": SOLVED["assign"]}
    course.hand_in("bob", Book(bob), "2020-01-03 23:00 UTC")
    course.regrade()
    return course


def test_it_shows_the_total_then_each_answer_its_mark_and_its_fault(pages, page):
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.goto(pages.page("ann").as_uri())
    expect(page.locator("#total")).to_have_text("81 / 100")
    expect(page.locator("section")).to_have_count(len(CLUSTERING.worksheet.tasks))
    kmeans = page.locator("#q-kmeans")
    expect(kmeans.locator("h2")).to_contain_text("12 / 20")
    expect(kmeans.locator(".tag")).to_have_text("wrong-distance")
    expect(kmeans.locator("pre").last).to_contain_text("np.abs(X[:, None] - centroids)")
    expect(kmeans.locator("del")).to_contain_text("new = np.abs(X[:, None] - centroids).sum(")
    expect(kmeans.locator("ins mark")).to_have_text("((X[:, None] - centroids) ** 2")
    expect(kmeans.locator(".mend")).to_contain_text("20 of 20 points, and as it stands it earns 4.")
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
    lines += [item.text for rubric in CLUSTERING.rubrics.values() for item in rubric.items]
    checks = [check.name for question in CLUSTERING.questions.values() for check in question.checks]
    assert [secret for secret in lines + checks if secret in shown] == []
    assert shown.count("No answer was given.") == len(CLUSTERING.worksheet.tasks)


def test_a_written_answer_is_told_what_it_lacked(pages, page):
    page.goto(pages.page("ann").as_uri())
    lacking = page.locator("#q-linkage-why .unearned")
    expect(lacking).to_contain_text(re.compile(f"Not earned.*{OUTLIERS}", re.DOTALL))
    expect(lacking).not_to_contain_text(CHAINING)
    expect(page.locator("#q-iris-elbow-why .unearned li")).to_have_count(3)
    expect(page.locator("#q-gmm-means-why .unearned")).to_have_count(0)  # not marked yet


def test_a_mark_raised_by_hand_has_no_red_fault_and_is_no_mistake_in_the_report(pages, page):
    page.goto(pages.page("bob").as_uri())
    expect(page.locator("#q-means .fault, #q-means .failed, #q-inertia .tag")).to_have_count(0)
    expect(page.locator("#q-inertia .by-hand")).to_contain_text("in place of the")
    expect(page.locator("#q-inertia .overruled")).to_contain_text("The checks had said")
    write_report(*pages.opened)
    page.goto((pages.path / "clustering-report.html").as_uri())
    expect(page.locator("#mistakes summary", has_text="Inertia")).to_have_count(0)
    expect(page.locator("#mistakes summary", has_text="2. ").locator(".count")).to_have_text("1")


def test_what_was_given_to_an_earlier_answer_is_shown_as_such(pages, page):
    page.goto(pages.page("bob").as_uri())
    expect(page.locator("#under-review a")).to_have_count(2)
    for question in ("#q-gmm-means-why", "#q-assign"):  # the second has only a comment
        expect(page.locator(f"{question} .earlier")).to_contain_text("awaits another look")
        expect(page.locator(f"{question} .comment b")).to_have_text("Your marker said earlier")
    expect(page.locator(".unearned")).to_have_count(0)


def test_the_deadline_is_shown_and_holds_back_the_rubric(pages, page):
    try:
        set_deadline(pages, "2020-01-01 00:00 UTC")
        page.goto(pages.page("bob").as_uri())
        expect(page.locator("#times")).to_contain_text("Due 2020-01-01 00:00 UTC.")
        expect(page.locator("#late")).to_contain_text("2 days and 23 hours late")
        expect(page.locator("#unmarked")).to_contain_text("the late penalty will take those too")
        assert OUTLIERS in pages.page("ann").read_text()
        with pages.gradebook() as gradebook:
            gradebook.grant_extension("clustering", "ann", weeks=9000)
        pages.regrade()
        page.goto(pages.page("ann").as_uri())
        expect(page.locator("#times")).to_contain_text("with your extension")
        expect(page.locator("#unmarked")).to_contain_text("your total may rise")
        assert OUTLIERS not in page.content()
    finally:
        set_deadline(pages, None)


def test_a_picture_can_be_enlarged_and_only_a_screen_is_dark(pages, page):
    def style(selector, name):
        return page.locator(selector).evaluate(f"element => getComputedStyle(element).{name}")

    page.goto(pages.page("ann").as_uri())
    assert style("#q-iris-grid img", "maxWidth") == "100%"
    page.locator("#q-iris-grid img").click()
    assert style("#q-iris-grid img", "maxWidth") == "none"
    grounds = []
    for media, scheme in [("screen", "dark"), ("print", "dark"), ("screen", "light")]:
        page.emulate_media(media=media, color_scheme=scheme)
        grounds.append(style("body", "backgroundColor"))
    assert grounds == ["rgb(20, 24, 31)", "rgb(255, 255, 255)", "rgb(255, 255, 255)"]
