"""Every single change that may mend a program, with the likeliest first."""

import ast
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from itertools import islice, pairwise

from .bench import Line, Observed
from .program import Change, Program, changed
from .rules import RULES
from .rules.syntax import readable_again
from .sites import Code, names_in

MAX_COST = 8.5  # a change that is less likely than this would mend the code only by accident
_MAX_COST_TO_REPEAT = 5
_MAX_CHANGES = 60_000  # a long answer has about 20,000


@dataclass(frozen=True)
class Evidence:
    """What is known of how the code fails."""

    faults: Collection[str]
    failing: Observed  # on the one example that it gets wrong
    overall: Observed  # on every call that the checks made up to there


def ranked_changes(program: Program, evidence: Evidence) -> list[Change]:
    signs = {word for fault in evidence.faults for word in fault.split("-")}
    suspicion = _suspicion(program, evidence)
    best: dict[Change, Change] = {}
    for place, change in _changes(program, evidence):
        cost = change.cost - suspicion.get((place, change.line), 0)
        if signs & change.slip.signs:
            cost -= 1
        is_cheaper = change not in best or cost < best[change].cost
        if cost <= MAX_COST and change.text != change.old and is_cheaper:
            best[change] = replace(change, cost=cost)
    changes = sorted(best.values(), key=lambda change: change.cost)
    # Where two lines disagree, either can be changed. The later one is where it went wrong.
    return sorted([*changes, *_along_a_line(changes)], key=lambda each: (each.cost, -each.line))


def _along_a_line(changes: list[Change]) -> Iterator[Change]:
    """Yield each change as made all along its line, since a slip that is repeated there is one."""
    alike: dict[object, list[Change]] = {}
    for change in changes:
        others = alike.setdefault((change.definition, change.line, change.kind), [])
        if change.cost <= _MAX_COST_TO_REPEAT and not any(map(change.overlaps, others)):
            others.append(change)
    for found in alike.values():
        found.sort(key=lambda change: change.start)
        for same in dict.fromkeys([tuple(found), *pairwise(found)] if len(found) > 1 else []):
            first, end = same[0], same[-1].end
            text = changed(first.definition.source[:end], same)[first.start :]
            yield replace(first, end=end, text=text, cost=max(each.cost for each in same) + 1)


def _changes(program: Program, evidence: Evidence) -> Iterator[tuple[int, Change]]:
    places = list(enumerate(program.definitions))
    if unreadable := [(place, each) for place, each in places if each.tree is None]:
        for place, definition in unreadable:
            yield from ((place, change) for change in readable_again(definition))
        return
    seen = evidence.overall.kinds | evidence.failing.kinds
    words, missing = list(evidence.overall.words), evidence.failing.error.get("missing", "")
    everywhere = []
    for place, definition in places:
        kinds = {name: kind for (where, name), kind in seen.items() if where == place}
        code = Code(program, definition, kinds, words, missing)
        everywhere += [(place, site) for site in code.sites()]
    changes = (
        (place, change) for place, site in everywhere for rule in RULES for change in rule(site)
    )
    yield from islice(changes, _MAX_CHANGES)


def _suspicion(program: Program, evidence: Evidence) -> dict[Line, float]:
    """Return, for each line, how much likelier than usual it is to hold the slip."""
    failing, overall = evidence.failing, evidence.overall
    suspicion: dict[Line, float] = {}
    for place, definition in enumerate(program.definitions):
        has_run = any(where == place for where, _ in failing.lines)
        for statement in definition.nodes:
            if not isinstance(statement, ast.stmt) or isinstance(statement, ast.FunctionDef):
                continue
            own_lines = _own_lines(statement, place, definition.first_line)
            if any(line in failing.lines for line in own_lines):
                # A line that few of the calls reached, such as one branch of four, stands out.
                share = max(overall.lines[line] for line in own_lines) / max(overall.calls, 1)
                suspicion |= dict.fromkeys(own_lines, 1.5 * (1 - share))
            elif has_run or statement.col_offset:
                # It may be the slip that it never runs, so it is not ruled out.
                suspicion |= dict.fromkeys(own_lines, -2.5)
    for line, bonus in _around_the_error(program, failing).items():
        suspicion[line] = max(suspicion.get(line, 0), 0) + bonus
    return suspicion


def _own_lines(statement: ast.stmt, place: int, first_line: int) -> list[Line]:
    """Return a statement's lines, without those of the statements inside it."""
    body = getattr(statement, "body", None)
    last = max(body[0].lineno - 1, statement.lineno) if body else statement.end_lineno or 0
    return [(place, first_line - 1 + line) for line in range(statement.lineno, last + 1)]


def _around_the_error(program: Program, failing: Observed) -> dict[Line, float]:
    """Favour the statement that raised, and then those that set the names which it reads."""
    error = failing.error
    bonuses: dict[Line, float] = {}
    if not error.get("code"):
        return bonuses
    for place, definition in enumerate(program.definitions):
        line = error["line"] - definition.first_line
        text = definition.source.split("\n")[max(line, 0) : line + 1]
        if not definition.tree or not text or not text[0].strip().startswith(error["code"]):
            continue
        simple = [each for each in definition.nodes if isinstance(each, ast.stmt)]
        lines = {each: _own_lines(each, place, definition.first_line) for each in simple}
        raised = [each for each in simple if (place, error["line"]) in lines[each]]
        read = {name.id for each in raised for name in names_in(each, ast.Load)}
        for statement in simple:
            parts = getattr(statement, "targets", None) or [getattr(statement, "target", statement)]
            touched = {getattr(node, "id", "") for part in parts for node in ast.walk(part)}
            if statement in raised:
                bonuses |= dict.fromkeys(lines[statement], 2.0)
            elif touched & read:
                bonuses |= dict.fromkeys(lines[statement], 1.0)
    return bonuses
