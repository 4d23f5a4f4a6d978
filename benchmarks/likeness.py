"""How often the report pairs independent solutions, and how often it finds a disguised copy."""

import ast
from itertools import combinations
from pathlib import Path

from clustergrade.content.assignment import SHIPPED, Assignment
from clustergrade.content.percent import percent_cells
from clustergrade.content.variants import read_variants
from clustergrade.pages.report.likeness import Answer, matches


def disguised(code: str) -> str:
    """With its variables renamed, its comments gone and its layout changed."""
    tree = ast.parse(code)
    names = [node for node in ast.walk(tree) if isinstance(node, ast.Name)]
    assigned = {node.id for node in names if isinstance(node.ctx, ast.Store)}
    for node in names:
        node.id += "_mine" * (node.id in assigned)
    return ast.unparse(tree)


def main() -> None:
    variants = read_variants(Assignment(SHIPPED, "clustering"))
    sources = [each.source for each in variants if each.question == "kmeans" and not each.faults]
    cells = percent_cells(Path(__file__).with_name("independent_kmeans.py"), {"name"})
    sources += [cell.source for cell in cells if "name" in cell.options]
    answers = [Answer(str(number), "kmeans", source) for number, source in enumerate(sources)]
    possible = len(list(combinations(answers, 2)))
    print(
        f"{len(answers)} independent solutions: {len(matches(answers, []))} of {possible} pairs matched"
    )
    found = 0
    for each in answers:
        paired = matches([*answers, Answer("copy", "kmeans", disguised(each.code))], [])
        found += any((match.first, match.second.student) == (each, "copy") for match in paired)
    print(f"one disguised copy at a time: {found} of {len(answers)} found")


if __name__ == "__main__":
    main()
