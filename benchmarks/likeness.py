"""How often the report's leads name honest students, and how often they find a disguised copy."""

import argparse
import random
from collections import Counter
from collections.abc import Callable
from itertools import combinations

from clustergrade.content.assignment import SHIPPED, Assignment, assignment_names
from clustergrade.content.notebooks import Notebook, notebook, to_bytes
from clustergrade.content.solutions import unmarked
from clustergrade.core.records import UNPLACED
from clustergrade.intake.candidates import read_candidate
from clustergrade.intake.folder import File
from clustergrade.pages.report.leads import MODEL, Kind, Lead, LeadFinder
from clustergrade.pages.report.likeness import COINCIDENCE, ENOUGH, Author

from .honest import (
    LECTURE,
    Answers,
    disguised_code,
    disguised_prose,
    honest_class,
    independent_answers,
)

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

        def plant(label: str, source: Author, copied: Answers) -> None:
            copier = self._rng.choice([author for author in work if author != source])
            answers = students[int(copier.student)] | self._disguised(copied)
            leads = self._finder.leads(work | {copier: self._read(answers)})
            self.planted[label] += 1
            self.found[label] += any(
                copier in lead.authors
                and (lead.kind is Kind.MODEL if source == MODEL else source in lead.authors)
                for lead in leads
            )

        repeats = 1 + size // 30
        for number in self._rng.sample(range(size), repeats):
            source, answers = Author("", str(number)), students[number]
            plant("all of a classmate's", source, answers)
            half = self._rng.sample(sorted(answers), len(answers) // 2)
            plant("half of a classmate's", source, {id: answers[id] for id in half})
        models = {id: unmarked(source) for id, source in self._assignment.solved.items()}
        plant("all the models", MODEL, models)
        for question, authors in originals.items():
            for number in authors[:repeats]:
                code = students[number][question]
                is_long = self._finder.cutter.code(code).size >= COINCIDENCE + ENOUGH
                label = "one long cell" if is_long else "one short answer"
                if is_long and "def " in self._assignment.template.tasks[question].draft:
                    label = "one long function"
                plant(label, Author("", str(number)), {question: code})
        for question in self._prose:
            number = self._rng.randrange(size)
            plant(
                "one written answer",
                Author("", str(number)),
                {question: students[number][question]},
            )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=2)
    options = parser.parse_args()
    for name in assignment_names(SHIPPED):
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
