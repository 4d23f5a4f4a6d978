"""Reading Python as text, since a student's code may not parse and is never run here."""

import keyword
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

_STRING_OR_COMMENT = re.compile(
    r"""(?P<comment>\#.*)
    |(?P<long>\"\"\"|''')(?s:\\.|(?!(?P=long))[^\\])*+(?:(?P=long)|\\?\Z)
    |(?P<short>["'])(?:\\(?s:.)|(?!(?P=short))[^\\\n])*+(?P=short)?""",
    re.VERBOSE,
)
STARTS_STATEMENT = re.compile(r"(?![\s#)\]}]|(?:else|elif|except|finally)\b).")
_NAME = re.compile(r"(?<![\w.])[^\W\d]\w*")
_DEFINITION = re.compile(r"(?:@.*\n)*(?:async +)?(?:def|class) +(\w+)")
_IMPORT = re.compile(r"(?m)^[ \t]*(?:from +[\w.]+ +)?import +(\([^)]{0,2000}\)|[^;\n]+)")
_ASSIGNMENT = re.compile(r"[ \t]*(?:%time +)?((?:(?:\([^=()]*\) *|[^=(<>!]+)=(?!=))+)")
_SUBSCRIPTS = re.compile(r"(?<=\w)(?:\[[^\]]*\])+")
_LOOP = re.compile(r"(?m)^[ \t]*for +([\w, ()]{1,200}?) +in\b")
_METHOD_CALL = re.compile(r"(?m)^[ \t]*(\w+)\.\w+\(")
_LONGEST_TARGET = 300


@dataclass(frozen=True)
class Statement:
    """A top-level statement, with the comments and blank lines above it."""

    above: str
    source: str
    code: str  # `source`, with its strings and comments blanked
    last_line: int  # counted from 1

    @property
    def text(self) -> str:
        return self.above + self.source

    @property
    def is_import(self) -> bool:
        return self.code.startswith(("import ", "from "))

    @property
    def is_function(self) -> bool:
        """Whether what it binds may be a function, as far as the text shows."""
        return self.is_import or bool(_DEFINITION.match(self.code)) or "lambda" in self.code

    @cached_property
    def reads(self) -> set[str]:
        return set(_NAME.findall(self.code))

    @cached_property
    def binds(self) -> set[str]:
        """The global names that it sets, or sets a part of."""
        if definition := _DEFINITION.match(self.code):
            return {definition[1]}
        targets = _LOOP.findall(self.code)
        for imported in _IMPORT.findall(self.code):
            targets += [each.rpartition(" as ")[2] for each in imported.split(",")]
        for line in re.split("[;\n]", self.code):
            if assignment := _ASSIGNMENT.match(line[:_LONGEST_TARGET]):
                targets.append(_SUBSCRIPTS.sub("", assignment[1]))
        return set(_NAME.findall(" ".join(targets))) - set(keyword.kwlist)

    @property
    def replaces(self) -> set[str]:
        """The names that it binds without looking at what they were."""
        mentions = Counter(_NAME.findall(self.code))
        subscripted = set(re.findall(r"\b(\w+)\[", self.code))
        return {name for name in self.binds - subscripted if mentions[name] == 1}

    def discards(self, names: set[str]) -> bool:
        """Whether it throws away the value of any of these."""
        removed = self.reads if self.code.startswith("del ") else self.replaces
        return bool(names & removed) or self.code.startswith("%reset")

    @property
    def changes(self) -> set[str]:
        """What it binds, and what it may alter with a call such as `model.fit(X)`."""
        if _DEFINITION.match(self.code):
            return self.binds
        return self.binds | set(_METHOD_CALL.findall(self.code))


def _blanked(found: re.Match[str]) -> str:
    """The first character stays, to show where the string or comment began."""
    return found[0][0] + "\n ".join(" " * (len(line) - 1) for line in found[0].split("\n"))


def statements(source: str) -> list[Statement]:
    """Joining their `text` gives `source` back. Comments at the end come as one with no source."""
    lines = re.findall(r".*\n|.+", source)
    code = _STRING_OR_COMMENT.sub(_blanked, source).split("\n")
    spans: list[list[int]] = []  # the first line of each, and the line after its last
    for number, line in enumerate(code[: len(lines)]):
        is_remark = not lines[number].strip() or line.lstrip().startswith("#")
        decorated = bool(spans) and code[spans[-1][1] - 1].startswith("@")
        if not is_remark and (not spans or (STARTS_STATEMENT.match(line) and not decorated)):
            spans.append([number, number + 1])
        elif spans and (not is_remark or (line.strip() and line[0].isspace())):
            spans[-1][1] = number + 1
    found, done = [], 0
    for first, end in spans:
        above, own = "".join(lines[done:first]), "".join(lines[first:end])
        found.append(Statement(above, own, "\n".join(code[first:end]), end))
        done = end
    if done < len(lines):
        found.append(Statement("".join(lines[done:]), "", "", len(lines)))
    return found


@dataclass(frozen=True)
class Remark:
    """A comment or a string, without its marks."""

    text: str
    line: int  # counted from 0
    is_comment: bool
    in_function: bool


def remarks(source: str) -> Iterator[Remark]:
    line = 0
    for statement in statements(source):
        for part in (statement.above, statement.source):
            in_function = part is statement.source and bool(_DEFINITION.match(statement.code))
            counted = 0
            for found in _STRING_OR_COMMENT.finditer(part):
                line += part.count("\n", counted, found.start())
                counted = found.start()
                yield Remark(found[0].strip("#\"' "), line, bool(found["comment"]), in_function)
            line += part.count("\n", counted)


def without_comments(source: str) -> str:
    """Nor blank lines, so that only a change to the code itself changes the result."""
    code = _STRING_OR_COMMENT.sub(lambda found: "" if found["comment"] else found[0], source)
    return "\n".join(line.rstrip() for line in code.split("\n") if line.strip())
