"""Reading Python as text, since a student's code may not parse and is never run here."""

import keyword
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache

# A string that is never closed runs to the end of its line or, with triple quotes, of the source.
_STRING_OR_COMMENT = re.compile(
    r"""
    (?P<comment>\#.*)
    | (?P<long>\"\"\"|''')                     # a string in triple quotes:
      (?s:\\.|(?!(?P=long))[^\\])*+            #   escapes, and anything but those quotes
      (?:(?P=long)|\\?\Z)
    | (?P<short>["'])                          # a string on one line:
      (?:\\(?s:.)|(?!(?P=short))[^\\\n])*+     #   escapes, and anything but that quote
      (?P=short)?
    """,
    re.VERBOSE,
)
# A line that is not indented, is not a comment, and does not continue the statement above it.
STARTS_STATEMENT = re.compile(r"(?![\s#)\]}]|(?:else|elif|except|finally)\b).")
_NAME = re.compile(r"(?<![\w.])[^\W\d]\w*")  # `table`, but not `shape`, in `table.shape`

# The ways to give a name a value. In each, group 1 holds the names.
_DEFINITION = re.compile(r"(?:@.*\n)*(?:async +)?(?:def|class) +(\w+)")
_IMPORT = re.compile(r"(?m)^[ \t]*(?:from +[\w.]+ +)?import +(\([^)]{0,2000}\)|[^;\n]+)")
_LOOP = re.compile(r"(?m)^[ \t]*for +([\w, ()]{1,200}?) +in\b")
_ASSIGNMENT = re.compile(
    r"""
    [ \t]* (?:%time[ ]+)?
    ((?:
        (?: \([^=()]*\)[ ]*     # targets in brackets: `(a, b)`
          | [^=(<>!]+           # or bare: `a, b[0]`. A call or a comparison is not a target.
        ) =(?!=)
    )+)                         # repeated in `a = b = 0`
    """,
    re.VERBOSE,
)
# Lines that were meant to give a name a value, whether or not they do.
_APPARENT_FUNCTION = re.compile(r"\s*def +(\w+)\(")
_APPARENT_ASSIGNMENT = re.compile(
    r"""
    \s* (\w+(?:,[ ]*\w+)*)          # `a` or `a, b`
    [ ]* ==?                        # `==` is a common slip for `=`
    (?![ ]*(?:=|\.\.\.|None))       # a placeholder is not a value
    """,
    re.VERBOSE,
)

_SUBSCRIPTS = re.compile(r"(?<=\w)(?:\[[^\]]*\])+")  # `[i][j]` in `table[i][j]`
_SUBSCRIPTED_NAME = re.compile(r"\b(\w+)\[")
_METHOD_CALL = re.compile(r"(?m)^[ \t]*(\w+)\.\w+\(")  # group 1 is `model` in `model.fit(X)`
_LONGEST_TARGET = 300  # characters of a line that are searched, to bound the time on a huge one

# Only sources of about a cell's size are cached, so that huge submissions cannot fill the memory.
_MAX_CACHED_CHARACTERS = 8000
_MAX_CACHED_LINES = 200


@dataclass(frozen=True)
class Statement:
    """A top-level statement, with the comments and blank lines above it.

    Statements are cached and shared between callers, so their sets of names are frozen.
    """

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
    def reads(self) -> frozenset[str]:
        """Every name that it mentions, including those that it sets."""
        return frozenset(_NAME.findall(self.code))

    @cached_property
    def binds(self) -> frozenset[str]:
        """The global names that it sets, or sets a part of."""
        if definition := _DEFINITION.match(self.code):
            return frozenset([definition[1]])
        targets = _LOOP.findall(self.code)
        for imported in _IMPORT.findall(self.code):
            targets += [alias.rpartition(" as ")[2] for alias in imported.split(",")]
        for line in re.split("[;\n]", self.code):
            if assignment := _ASSIGNMENT.match(line[:_LONGEST_TARGET]):
                targets.append(_SUBSCRIPTS.sub("", assignment[1]))
        return frozenset(_NAME.findall(" ".join(targets))).difference(keyword.kwlist)

    @property
    def replaces(self) -> frozenset[str]:
        """The names that it sets without using their old values: `a` in `a = 1`, not `a = a + 1`."""
        mentions = Counter(_NAME.findall(self.code))
        set_whole = self.binds.difference(_SUBSCRIPTED_NAME.findall(self.code))
        return frozenset(name for name in set_whole if mentions[name] == 1)

    def discards(self, names: set[str]) -> bool:
        """Whether it throws away the value of any of these names."""
        removed = self.reads if self.code.startswith("del ") else self.replaces
        return bool(names & removed) or self.code.startswith("%reset")

    @property
    def changes(self) -> frozenset[str]:
        """What it binds, and what it may alter with a call such as `model.fit(X)`."""
        if _DEFINITION.match(self.code):
            return self.binds
        return self.binds | set(_METHOD_CALL.findall(self.code))


def only_imports(source: str) -> str:
    """Return the code's top-level imports, without the rest."""
    return "".join(each.source for each in statements(source) if each.is_import)


def names_set_by(source: str, *, with_imports: bool = True) -> set[str]:
    """Return the global names that running a cell would define."""
    names: set[str] = set()
    for statement in statements(source):
        if with_imports or not statement.is_import:
            names |= statement.binds
    return names


def apparent_functions(source: str) -> set[str]:
    """Return the name in every `def` line, even one that is nested or inside a string."""
    return _names_on_lines(_APPARENT_FUNCTION, source)


def apparent_variables(source: str) -> set[str]:
    """Return the names that a line seems to assign, even with `==` or in a function or string."""
    return _names_on_lines(_APPARENT_ASSIGNMENT, source)


def _names_on_lines(pattern: re.Pattern[str], source: str) -> set[str]:
    names: set[str] = set()
    for line in source.split("\n"):
        if match := pattern.match(line[:_LONGEST_TARGET]):
            names.update(name.strip() for name in match[1].split(","))
    return names


def _blanked(match: re.Match[str]) -> str:
    """Replace a string or comment by spaces, except for the quote or `#` that opens it."""
    text = match[0]
    return text[0] + "\n ".join(" " * (len(line) - 1) for line in text.split("\n"))


def statements(source: str) -> list[Statement]:
    """Split code into its top-level statements. Joining their `text` gives `source` back.

    Comments after the last statement are returned as one more, whose `source` is empty.
    """
    if len(source) <= _MAX_CACHED_CHARACTERS and source.count("\n") <= _MAX_CACHED_LINES:
        return list(_split_cached(source))
    return _split(source)


@lru_cache(maxsize=256)
def _split_cached(source: str) -> tuple[Statement, ...]:
    return tuple(_split(source))


def _split(source: str) -> list[Statement]:
    lines = re.findall(r".*\n|.+", source)
    code_lines = _STRING_OR_COMMENT.sub(_blanked, source).split("\n")
    result = []
    previous_end = 0
    for first, end in _spans(lines, code_lines):
        above = "".join(lines[previous_end:first])
        own = "".join(lines[first:end])
        result.append(Statement(above, own, "\n".join(code_lines[first:end]), end))
        previous_end = end
    if previous_end < len(lines):
        result.append(Statement("".join(lines[previous_end:]), "", "", len(lines)))
    return result


def _spans(lines: list[str], code_lines: list[str]) -> list[tuple[int, int]]:
    """Return each statement's first line and the line after its last, counted from 0."""
    spans: list[tuple[int, int]] = []
    for number, code in enumerate(code_lines[: len(lines)]):
        is_comment = code.lstrip().startswith("#")
        is_code = bool(lines[number].strip()) and not is_comment
        if not spans:
            if is_code:
                spans.append((number, number + 1))
            continue
        first, end = spans[-1]
        follows_decorator = code_lines[end - 1].startswith("@")
        if is_code and STARTS_STATEMENT.match(code) and not follows_decorator:
            spans.append((number, number + 1))
        elif is_code or (is_comment and code[0].isspace()):
            # An indented comment belongs to the block above it, and not to the next statement.
            spans[-1] = (first, number + 1)
    return spans


@dataclass(frozen=True)
class Remark:
    """A comment or a string, without its `#` or quotes."""

    text: str
    line: int  # counted from 0
    is_comment: bool
    in_function: bool


def remarks(source: str) -> Iterator[Remark]:
    """Yield every comment and string, in order."""
    line = 0
    for statement in statements(source):
        is_definition = bool(_DEFINITION.match(statement.code))
        for part, in_function in [(statement.above, False), (statement.source, is_definition)]:
            counted_to = 0
            for match in _STRING_OR_COMMENT.finditer(part):
                line += part.count("\n", counted_to, match.start())
                counted_to = match.start()
                yield Remark(match[0].strip("#\"' "), line, bool(match["comment"]), in_function)
            line += part.count("\n", counted_to)


def without_comments(source: str) -> str:
    """Remove comments and blank lines, so that only an edit to the code changes the result."""
    code = _STRING_OR_COMMENT.sub(lambda match: "" if match["comment"] else match[0], source)
    return "\n".join(line.rstrip() for line in code.split("\n") if line.strip())
