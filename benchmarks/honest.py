"""Made-up honest classes, and disguised copies to plant in them."""

import ast
import random
import re
import tomllib
from pathlib import Path

from clustergrade.content.assignment import Assignment
from clustergrade.content.percent import percent_cells
from clustergrade.content.variants import read_variants

from .retyping import retyped

HERE = Path(__file__).parent
LECTURE: dict[str, str] = tomllib.loads((HERE / "lecture.toml").read_text("utf-8"))
OWN_WORDS: dict[str, list[str]] = tomllib.loads((HERE / "own_words.toml").read_text("utf-8"))
_INNERMOST_CHOICE = re.compile("«([^«»]*)»")
Answers = dict[str, str]  # one student's, by question


def independent_answers(assignment: Assignment) -> dict[str, list[str]]:
    """Return, for each question, the answers that were written without sight of each other."""
    unseen = read_variants(assignment, HERE / "unseen" / f"{assignment.name}.py")
    found = [(each.question, each.source) for each in unseen]
    for path in sorted(HERE.glob("unseen/slips-*.toml")):
        solutions = tomllib.loads(path.read_text("utf-8"))["solution"]
        found += [(each["question"], each["source"]) for each in solutions]
    cells = percent_cells(HERE / "independent_kmeans.py", {"name"})
    found += [("kmeans", cell.source) for cell in cells if "def kmeans" in cell.source]
    return {
        task.id: [source for question, source in found if question == task.id]
        for task in assignment.code_tasks
        if any(question == task.id for question, _ in found)
    }


def _favouring_the_first(options: list[str], rng: random.Random) -> str:
    return rng.choices(options, [1 / rank for rank in range(1, len(options) + 1)])[0]


def after_the_lecture(question: str, rng: random.Random) -> str:
    text = LECTURE[question]
    while "«" in text:
        text = _INNERMOST_CHOICE.sub(lambda at: _favouring_the_first(at[1].split("|"), rng), text)
    return text


def honest_class(
    pools: dict[str, list[str]], prose: list[str], size: int, rng: random.Random
) -> tuple[list[Answers], dict[str, list[int]]]:
    """Return the class, and for each question the students whose answer is theirs alone.

    If a question has too few answers to go round, half of them go to one student each. The rest are
    the usual plans, which everyone else follows, with names and spellings of their own.
    """
    students: list[Answers] = [{} for _ in range(size)]
    originals = {}
    for question in [*pools, *prose]:
        pool = pools[question] if question in pools else OWN_WORDS[question]
        pool = rng.sample(pool, len(pool))
        if len(pool) <= 2:  # the answer is typed, so it is working it out in code that is unusual
            pool.sort(key=len, reverse=True)
        enough = len(pool) >= size and question not in LECTURE
        alone = size if enough else min(len(pool), size) // 2
        if question in prose:  # everyone else follows the lecture, so none need be kept back
            alone = min(len(pool), size // 2)
        originals[question] = rng.sample(range(size), alone)
        own = dict(zip(originals[question], pool, strict=False))
        for number, answers in enumerate(students):
            if number in own:
                answers[question] = own[number]
            elif question in LECTURE:
                answers[question] = after_the_lecture(question, rng)
            elif pool:
                usual = _favouring_the_first(pool[alone:], rng)
                answers[question] = retyped(renamed(usual, f"_{number}"), rng)
    return students, originals


def renamed(code: str, suffix: str) -> str:
    """Return the code with other names for its variables, no comments, and another layout."""
    tree = ast.parse(re.sub(r"(?m)^[%!].*", "", code))
    names = [node for node in ast.walk(tree) if isinstance(node, ast.Name)]
    assigned = {node.id for node in names if isinstance(node.ctx, ast.Store)}
    for node in names:
        if node.id in assigned:
            node.id += suffix
    return ast.unparse(tree)


def disguised_code(code: str, rng: random.Random) -> str:
    """Rename it, reword its strings, swap two assignments, and add lines that do nothing."""
    tree = ast.parse(renamed(code, "_mine"))
    for node in ast.walk(tree):
        if isinstance(node, ast.Constant) and isinstance(node.value, str):
            node.value = node.value.upper()
        if isinstance(node, ast.FunctionDef | ast.Module):
            body = node.body
            assignments = [at for at, line in enumerate(body) if isinstance(line, ast.Assign)]
            if len(assignments) > 1:
                one, other = rng.sample(assignments, 2)
                body[one], body[other] = body[other], body[one]
            for extra in ("print('so far so good')", "tally = sorted([1, 2])[0] + 1"):
                body.insert(rng.randrange(len(body) + 1), ast.parse(extra).body[0])
    return f"# My own work\n{ast.unparse(tree)}"


def disguised_prose(text: str, rng: random.Random) -> str:
    """Change its letter case and punctuation, and add words at the start and in the middle."""
    words = text.lower().replace(",", "").split()
    words.insert(rng.randrange(len(words)), "really")
    return " ".join(["I think that", *words])
