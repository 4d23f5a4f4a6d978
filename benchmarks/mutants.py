"""Mechanical mutants of the reference. Each must lose marks, or be explained in `survivors.toml`."""

import os

from clustergrade.sandbox.host.launcher import ONE_THREAD, Launcher, Sandbox

os.environ.update(ONE_THREAD)

import ast
import copy
import re
import sys
import tomllib
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from clustergrade.content.assignment import SHIPPED, Assignment, assignment_names
from clustergrade.grading.pool import Pool
from clustergrade.grading.proof import grade_answers

OPERATORS: dict[type, list[type]] = {
    ast.Add: [ast.Sub],
    ast.Sub: [ast.Add],
    ast.Mult: [ast.Add],
    ast.Div: [ast.Mult],
    ast.Pow: [ast.Mult],
    ast.Eq: [ast.NotEq, ast.LtE],
    ast.NotEq: [ast.Eq],
    ast.Lt: [ast.Gt],
    ast.Gt: [ast.Lt],
    ast.LtE: [ast.Gt],
}
ATTRIBUTES = {
    "argmin": "argmax",
    "argmax": "argmin",
    "min": "max",
    "max": "min",
    "sum": "max",
    "mean": "sum",
    "inertia_": "n_iter_",
    "means_": "weights_",
    "covariances_": "precisions_",
    "cluster_centers_": "labels_",
}


@dataclass(frozen=True)
class Mutant:
    question: str
    change: str
    source: str


def replacements(node: ast.AST) -> Iterator[ast.AST]:
    def changed(**fields: object) -> ast.AST:
        twin = copy.deepcopy(node)
        vars(twin).update(fields)
        return twin

    match node:
        case ast.Constant(value=bool(value)):
            yield changed(value=not value)
        case ast.Constant(value=int(value) | float(value)):
            yield from (changed(value=value + step) for step in (1, -1))
        case ast.Constant(value=str(value)) if len(value) < 30:
            yield changed(value="other")
        case ast.BinOp(op=op):
            yield from (changed(op=other()) for other in OPERATORS.get(type(op), []))
            yield node.left
        case ast.Compare(ops=[op]):
            yield from (changed(ops=[other()]) for other in OPERATORS.get(type(op), []))
        case ast.Attribute(attr=name) if name in ATTRIBUTES:
            yield changed(attr=ATTRIBUTES[name])
        case ast.If() | ast.IfExp():
            yield from (changed(test=ast.Constant(value)) for value in (True, False))
        case ast.Tuple(elts=[first, second]):
            yield changed(elts=[second, first])
        case ast.Call(keywords=keywords):
            yield from (
                changed(keywords=[k for k in keywords if k is not drop]) for drop in keywords
            )
    if isinstance(node, ast.Assign | ast.Return | ast.AugAssign | ast.Expr):
        yield ast.Pass()


class _Swap(ast.NodeTransformer):
    def __init__(self, old: ast.AST, new: ast.AST) -> None:
        self._old, self._new = old, new

    def visit(self, node: ast.AST) -> ast.AST:
        return self._new if node is self._old else self.generic_visit(node)


def mutants(question: str, solved: str) -> Iterator[Mutant]:
    """Only the solution's own lines are changed, not those that the worksheet gives."""
    inside, own_lines = False, set()
    for number, line in enumerate(solved.split("\n"), 1):
        inside = (inside or "BEGIN SOLUTION" in line) and "END SOLUTION" not in line
        own_lines |= {number} if inside else set()
    for index, node in enumerate(ast.walk(ast.parse(solved))):
        for new in replacements(node) if getattr(node, "lineno", 0) in own_lines else ():
            tree = ast.parse(solved)
            source = ast.unparse(_Swap(list(ast.walk(tree))[index], new).visit(tree))
            before, after = (
                set(text.split("\n")) for text in (ast.unparse(ast.parse(solved)), source)
            )
            if before != after:
                change = " -> ".join(
                    " ".join(" ".join(sorted(lines)).split())
                    for lines in (before - after, after - before)
                )
                yield Mutant(
                    question, f"{question}: [{ast.unparse(node).splitlines()[0]}] {change}", source
                )


def _survives(mutant: Mutant, assignment: Assignment, launcher: Launcher) -> bool:
    results = grade_answers(
        {mutant.question: mutant.source}, [mutant.question], assignment, launcher
    )
    return results.questions[mutant.question].fraction == 1


def main() -> None:
    reasons = tomllib.loads(Path(__file__).with_name("survivors.toml").read_text())["survivor"]
    unexplained = 0
    for name in sys.argv[1:] or assignment_names(SHIPPED):
        assignment = Assignment(SHIPPED, name)
        solved = assignment.solved
        made = [mutant for id in assignment.questions for mutant in mutants(id, solved[id])]
        with Sandbox(isolate=None) as sandbox:
            survivors = [
                mutant for mutant, alive in Pool(assignment, sandbox).map(_survives, made) if alive
            ]
        print(f"{name}: {len(made)} mutants, {len(made) - len(survivors)} lost marks")
        explained: Counter[str] = Counter()
        for mutant in sorted(survivors, key=lambda each: each.change):
            if why := next(
                (each["why"] for each in reasons if re.search(each["matches"], mutant.change)), None
            ):
                explained[why] += 1
            else:
                unexplained += 1
                print(f"  UNEXPLAINED {mutant.change}")
        for why, count in explained.most_common():
            print(f"  {count:>4} {why}")
    sys.exit(bool(unexplained))


if __name__ == "__main__":
    main()
