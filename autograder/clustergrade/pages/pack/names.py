"""Finding students' names and ids in text, however they are spelt, and putting numbers for them.

Text is cut into words and numbers, and a name is any run of those that spells it. So "Zoë Lee" is
found as "zoe_lee" and "ZoeLee", and "ab1234" as "AB 1234", but "Ann" is not found in "annotate".
"""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import permutations

ANYONE = "candidate"  # stands for a name that several students share
MAX_PARTS = 12  # of one name or id
# Shorter ids than these would be found in everyone's sums and variables.
MIN_OWN, MIN_OWN_DIGITS, MIN_CLASSMATES, MIN_CLASSMATES_DIGITS = 2, 4, 3, 6

_IDEOGRAPH = "\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"  # these scripts put no spaces round a name
_LETTER = rf"[^\W\d_{_IDEOGRAPH}]"
# A decimal is one part, so that no id is found in its digits. A capital starts a new word.
_PART = re.compile(
    rf"\d+\.\d*[1-9]\d*|\d+|[{_IDEOGRAPH}]|{_LETTER}(?:(?!(?<=[a-z])[A-Z]){_LETTER})*"
)
_WITHIN_A_NAME = re.compile(r"[-_.@'\u2019/]?|[,.]? +")
# A line such as "**Name:** Ann Lee", "# Student number: 123" or `NAME = "Ann Lee"`.
_PERSONAL_DETAIL = re.compile(
    r"""(?imx) ^ [^\w\n]{0,20} (?:\w{1,20}[ _])?
    (?:(?:sur|user)?names?|id|number|authors?|collaborators?|partner)
    [ *]{0,5} (?: :[ *]{0,5} | =[ ]?["'] ) (?P<value>[^\n"|]{1,60}) (?:["|]|$)"""
)
# The ending is kept short, and may not be called, because `X@np.eye(2)` is a product of matrices.
_EMAIL = re.compile(r"(?<![\w.+-])[\w.+-]{1,64}@(?:[\w-]{1,63}\.){1,5}[a-z]{2,3}(?![\w(])")
_HOME_FOLDER = re.compile(r"""(?i)([/\\](?:home|users)[/\\]{1,2})[^/\\\n"']{1,40}""")


@dataclass(frozen=True)
class Identity:
    """All that is known to name one student, or the members of one group."""

    number: str  # what they are called in its place
    ids: list[str] = field(default_factory=list)
    names: list[str] = field(default_factory=list)


@lru_cache(maxsize=50_000)
def _folded(text: str) -> str:
    """Return the text without letter case, accents, spaces or punctuation, bar a decimal point."""
    if re.fullmatch(r"\d+\.\d+", text):
        return text
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text).casefold()))


def _whole_spellings(identity: Identity) -> set[str]:
    """Return the ids, the long numbers in them, and each two words of a name in either order."""
    spellings = [*identity.ids, *identity.names]
    for id in identity.ids:
        spellings += [id.partition("@")[0], *re.findall(r"\d{6,}", id)]
    for name in identity.names:
        spellings += map(" ".join, permutations(_words(name)[:MAX_PARTS], 2))
    return set(map(_folded, spellings)) - {""}


def _lone_words(identity: Identity) -> set[str]:
    """Return each word of the names, less any initials."""
    return {_folded(word) for name in identity.names for word in _words(name) if len(word) > 1}


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", unicodedata.normalize("NFC", text))


def _is_long(spelling: str, letters: int, digits: int) -> bool:
    return len(spelling) >= (digits if spelling.isdigit() else letters)


def details_in(text: str) -> list[str]:
    """Return the names and ids that a student gave on lines of their own, as in "Name: Ann"."""
    details = []
    for found in _PERSONAL_DETAIL.finditer(text):
        words = _words(found["value"])
        # Plain words, as in "name: the method to use", more likely describe an argument. A few
        # of them are still looked for together, in case they are a name typed without capitals.
        if unusual := [word for word in words if not (word.isalpha() and word.islower())]:
            details.append(" ".join(unusual))
        elif len(words) in (2, 3):
            details.append("".join(words))
    return details


class ClassList:
    """The spellings by which one student's work may name any other."""

    def __init__(self, identities: Iterable[Identity], common_text: str) -> None:
        """The words of `common_text`, such as the worksheet, are never taken for a name."""
        self.common = {*re.findall(r"\w+", common_text), *_PART.findall(common_text)}
        common = set(map(_folded, self.common))
        self.whole: dict[str, str] = {}
        self.lone: dict[str, str] = {}
        for identity in identities:
            for numbers, spellings in [
                (self.whole, _whole_spellings(identity)),
                (self.lone, _lone_words(identity)),
            ]:
                for spelling in spellings - common:
                    if _is_long(spelling, MIN_CLASSMATES, MIN_CLASSMATES_DIGITS):
                        numbers[spelling] = ANYONE if spelling in numbers else identity.number


class Renamer:
    """Replaces names in the work of one student, whose own are looked for more keenly."""

    def __init__(self, own: Identity, class_list: ClassList, files: Mapping[str, str]) -> None:
        """`files` has a new name for each file that they handed in."""
        self._number, self._class_list = own.number, class_list
        self._own = _whole_spellings(own) | _lone_words(own)
        self._files = sorted(files.items(), key=lambda pair: -len(pair[0]))
        self.left_in: set[str] = set()  # their own names that are also common words

    def renamed(self, text: str, even_common: bool = False) -> str:
        """`even_common` is for text in which a short or common word is likely to be their id."""
        for name, new_name in self._files:
            text = text.replace(name, new_name)
        text = unicodedata.normalize("NFC", text)
        text = _EMAIL.sub(f"{ANYONE}@…", _HOME_FOLDER.sub(r"\1…", text))
        parts = list(_PART.finditer(text))
        pieces, copied = [], 0
        for index, part in enumerate(parts):
            if part.start() < copied:
                continue
            for end, spelling in reversed(_runs(text, parts[index : index + MAX_PARTS])):
                if number := self._number_for(text[part.start() : end], spelling, even_common):
                    pieces += [text[copied : part.start()], number]
                    copied = end
                    break
        return "".join([*pieces, text[copied:]])

    def _number_for(self, written: str, spelling: str, even_common: bool) -> str | None:
        whole, lone = self._class_list.whole.get(spelling), self._class_list.lone.get(spelling)
        if spelling in self._own:
            is_long = _is_long(spelling, MIN_OWN, MIN_OWN_DIGITS)
            if even_common or (is_long and written not in self._class_list.common):
                # An id that they typed, or a name that they gave, may be a classmate's.
                known = whole or lone
                return known if known and known != ANYONE else self._number
            if is_long:
                self.left_in.add(written)
            return None
        if spelling.isdigit() and not written.isdigit():  # a list of numbers
            return None
        # Without its capital, "green" or "long" is unlikely to be a classmate.
        return whole or (lone if written[0].isupper() else None)


def _runs(text: str, parts: list[re.Match[str]]) -> list[tuple[int, str]]:
    """Return the end and the spelling of each run that starts with the first part."""
    runs, spelling, end = [], "", parts[0].start()
    for part in parts:
        if not _WITHIN_A_NAME.fullmatch(text, end, part.start()):
            break
        spelling, end = spelling + _folded(part[0]), part.end()
        runs.append((end, spelling))
    return runs
