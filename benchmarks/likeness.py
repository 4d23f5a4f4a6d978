"""How often the report's leads name honest students, and how often they find a disguised copy."""

import argparse
import random
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import combinations

from clustergrade.content.assignment import SHIPPED, Assignment, assignment_names
from clustergrade.content.notebooks import Notebook, notebook, to_bytes
from clustergrade.content.solutions import unmarked
from clustergrade.core.records import UNPLACED
from clustergrade.intake.candidates import read_candidate
from clustergrade.intake.folder import File
from clustergrade.pages.report.leads import MODEL, Lead, LeadFinder, Work
from clustergrade.pages.report.likeness import COINCIDENCE, LONG, Author

from .honest import (
    LECTURE,
    Answers,
    disguised_code,
    disguised_prose,
    honest_class,
    independent_answers,
    renamed,
)
from .retyping import retyped

# For each size: how many classes are drawn, and in how many of them copies are planted.
CLASSES = {6: (80, 10), 300: (3, 1)}


def as_notebook(book: Notebook, _rng: random.Random) -> File:
    return File("work.ipynb", to_bytes(book))


def as_script(book: Notebook, rng: random.Random) -> File:
    """Export it with cell markers or without, and with its text as comments or as strings."""
    has_markers, as_comments = rng.choice([(True, True), (False, True), (False, False)])
    parts = []
    for cell in book["cells"]:
        source, marker = cell["source"], "# %%\n"
        if cell["cell_type"] != "code":
            marker = "# %% [markdown]\n"
            source = "# " + source.replace("\n", "\n# ") if as_comments else f'"""{source}\n"""'
        parts.append(marker + source if has_markers else source)
    return File("work.py", "\n\n".join(parts).encode())


def pairs_in(leads: list[Lead]) -> set[frozenset[Author]]:
    pairs = set[frozenset[Author]]()
    for lead in leads:
        if lead.matches:
            pairs.update(frozenset([one.author, other.author]) for one, other in lead.matches)
        else:
            pairs.update(map(frozenset, combinations(lead.authors, 2)))
    return pairs


@dataclass(frozen=True)
class Copy:
    kind: str
    source: Author
    answers: Answers


class Study:
    """Draws classes for one worksheet, has them read as `grade` would, and counts the leads."""

    def __init__(
        self, assignment: Assignment, save: Callable[[Notebook, random.Random], File], seed: int
    ) -> None:
        self._assignment, self._save, self._rng = assignment, save, random.Random(seed)
        self._finder = LeadFinder(assignment)
        self._pools = independent_answers(assignment)
        tasks = assignment.worksheet.tasks
        self._prose = [task.id for task in tasks if task.prose and task.id in LECTURE]
        self.students = self.false_pairs = 0
        self.planted, self.found = Counter[str](), Counter[str]()

    def _read(self, answers: Answers) -> Answers:
        file = self._save(notebook(self._assignment.worksheet, answers), self._rng)
        candidate = read_candidate(file, self._assignment.template)
        assert candidate
        return {id: candidate.submission.answer(id) for id in [*answers, UNPLACED]}

    def _disguised(self, answers: Answers) -> Answers:
        return {
            id: (disguised_prose if id in self._prose else disguised_code)(text, self._rng)
            for id, text in answers.items()
            if id in self._prose or id in self._pools
        }

    def add_class(self, size: int, with_copies: bool) -> None:
        students, originals = honest_class(self._pools, self._prose, size, self._rng)
        work = {Author("", str(number)): self._read(each) for number, each in enumerate(students)}
        self.students += size
        self.false_pairs += len(pairs_in(self._finder.leads(work)))
        if not with_copies:
            return
        copies = list(self._copies(students, originals))
        self._rng.shuffle(copies)
        at_once = max(1, size // 20)
        for start in range(0, len(copies), at_once):
            self._plant(copies[start : start + at_once], students, work)

    def _plant(self, copies: list[Copy], students: list[Answers], work: Work) -> None:
        sources = {copy.source for copy in copies}
        copiers = self._rng.sample([each for each in work if each not in sources], len(copies))
        planted = {
            copier: self._read(students[int(copier.student)] | self._disguised(copy.answers))
            for copier, copy in zip(copiers, copies, strict=True)
        }
        pairs = pairs_in(self._finder.leads({**work, **planted}))
        for copier, copy in zip(copiers, copies, strict=True):
            self.planted[copy.kind] += 1
            self.found[copy.kind] += frozenset([copier, copy.source]) in pairs

    def _copies(self, students: list[Answers], originals: dict[str, list[int]]) -> Iterator[Copy]:
        def copy(kind: str, number: int, questions: Iterable[str]) -> Copy:
            return Copy(
                kind, Author("", str(number)), {id: students[number][id] for id in questions}
            )

        everyone, repeats = range(len(students)), 1 + len(students) // 30
        for number in self._rng.sample(everyone, repeats):
            questions = sorted(students[number])
            yield copy("all of a classmate's", number, questions)
            half = self._rng.sample(questions, len(questions) // 2)
            yield copy("half of a classmate's", number, half)
            code = copy("all of a classmate's code, respelt", number, self._pools)
            for id, text in code.answers.items():
                code.answers[id] = retyped(renamed(text, ""), self._rng, chance=0.2)
            yield code
        models = {id: unmarked(source) for id, source in self._assignment.solved.items()}
        yield Copy("all the models", MODEL, models)
        for question, authors in originals.items():
            for number in authors[:repeats]:
                yield copy(self._kind(question, students[number][question]), number, [question])
        for question in self._prose:
            number = self._rng.choice([n for n in everyone if n not in originals[question]])
            yield copy("one written answer, in stock phrases", number, [question])

    def _kind(self, question: str, text: str) -> str:
        if question in self._prose:
            return "one written answer, in its author's words"
        size = self._finder.cutter.code(text).size
        if size >= LONG:
            return "one long answer in code"
        return "one short answer in code" if size >= COINCIDENCE else "one answer of a line or two"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=2)
    parser.add_argument("names", nargs="*", default=assignment_names(SHIPPED))
    options = parser.parse_args()
    for name in options.names:
        for save in (as_notebook, as_script):
            for size, (classes, with_copies) in CLASSES.items():
                study = Study(Assignment(SHIPPED, name), save, options.seed)
                for number in range(classes):
                    study.add_class(size, with_copies=number < with_copies)
                print(f"{name}, {save.__name__}, classes of {size}")
                print(f"  false pairs: {study.false_pairs} among {study.students} students")
                for label, planted in sorted(study.planted.items()):
                    print(f"  copies of {label}: {study.found[label]} of {planted} found")


if __name__ == "__main__":
    main()
