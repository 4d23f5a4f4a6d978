"""Who sent a file, who is on a roster, and which is which."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import combinations
from typing import Literal

from ..kit.runtime.ids import plain_id

System = Literal["Canvas", "Moodle", "Blackboard", ""]  # blank for a plain folder or sheet
ANONYMOUS = "anon_"
_IDS = re.compile(r"[^\s_()]+@[^\s_()]+|[^\W\d_]*\d[^\W_]*")  # addresses, and words with digits


@dataclass(frozen=True)
class Sender:
    """As a download names them. It may be a group."""

    system: System
    id: str
    name: str = ""


@dataclass(frozen=True)
class Person:
    """As a roster names them. `id` is the one that the same system's downloads use."""

    system: System
    id: str = ""
    login: str = ""
    number: str = ""
    email: str = ""
    name: str = ""
    group: str = ""

    @property
    def familiar_id(self) -> str:
        return self.login or self.number or self.email or self.id

    def __str__(self) -> str:
        return f"{self.name} ({self.familiar_id})" if self.name else self.familiar_id


def words(text: str) -> list[str]:
    """Without letter case, accents or punctuation, all of which file names lose."""
    letters = unicodedata.normalize("NFKD", text.casefold())
    return re.findall(r"[^\W_]+", "".join(c for c in letters if not unicodedata.combining(c)))


def squashed(text: str) -> str:
    return "".join(words(text))


def spellings(name: str) -> set[str]:
    """A name with the family name first or last."""
    parts = words(name)[:12]
    return {"".join(parts[cut:] + parts[:cut]) for cut in range(len(parts))}


class People:
    """`anonymous_name` is what Moodle calls everyone whose name it hides."""

    def __init__(self, people: Iterable[Person], anonymous_name: str = "") -> None:
        self._anonymous_name = anonymous_name
        self.everyone = list(dict.fromkeys(people))
        self._index: dict[tuple[str, str], list[Person]] = {}
        for person in self.everyone:
            keys = {
                (f"{person.system} id", plain_id(person.id)),
                ("login", plain_id(person.login)),
                ("number", plain_id(person.number)),
                ("email", plain_id(person.email)),
                ("mailbox", plain_id(person.email.partition("@")[0])),
                ("group", squashed(person.group)),
                *(("name", each) for each in spellings(person.name)),
                # A spreadsheet drops leading zeros.
                *(("digits", each.lstrip("0")) for each in (person.login, person.number)),
            }
            for key in keys:
                self._index.setdefault(key, []).append(person)

    def _only(self, *keys: tuple[str, str]) -> list[Person]:
        """Whoever the first known key names, unless it names several."""
        found = next((self._index[key] for key in keys if key[1] and key in self._index), [])
        return found if len(found) == 1 else []

    def identified(self, id: str) -> list[Person]:
        kinds = ("login", "number", "email", "Canvas id", "mailbox")
        digits = ("digits", id.lstrip("0") if id.isdigit() else "")
        return self._only(*((kind, plain_id(id)) for kind in kinds), digits)

    def same_as(self, other: Person) -> list[Person]:
        return self._only(
            (f"{other.system} id", plain_id(other.id)),
            ("login", plain_id(other.login)),
            ("number", plain_id(other.number)),
            ("email", plain_id(other.email)),
            ("digits", other.number.lstrip("0")),
        )

    def members(self, sender: Sender) -> list[Person]:
        """Work is a group's only if it bears the group's name: a column may list tutorial groups."""
        name = squashed(sender.name or sender.id)
        return self._index.get(("group", name), []) if name else []

    def behind(self, sender: Sender) -> list[Person]:
        if members := self.members(sender):
            return members
        # Names serve only where there is no shared id to go by.
        shared_ids = sender.system and self.everyone and self.everyone[0].system == sender.system
        if sender.system == "Moodle":
            return self._behind_moodle_folder(sender, bool(shared_ids))
        named = [] if shared_ids else self._only(("name", squashed(sender.name or sender.id)))
        if sender.system in ("Blackboard", ""):
            return self.identified(sender.id) or named
        return self._only((f"{sender.system} id", sender.id)) if shared_ids else named

    def _behind_moodle_folder(self, sender: Sender, has_participants: bool) -> list[Person]:
        """Sites put usernames and words of their own around the name, and some drop the number."""
        named = self._named_in(sender.name)
        if has_participants and sender.id:
            found = set(self._only(("Moodle id", sender.id)))
            if named:
                # The number may be a student number instead, but only if the name agrees.
                found = found & named or set(self.identified(sender.id)) & named
            if squashed(sender.name) != self._anonymous_name:
                found = {each for each in found if not _is_another(each, sender)}
        else:
            pieces = {*sender.name.split("_"), *_IDS.findall(sender.name)}
            identified = {each for piece in pieces for each in self.identified(piece)}
            found = named & identified if named and identified else named or identified
        return list(found) if len(found) == 1 else []

    def _named_in(self, label: str) -> set[Person]:
        """Those whose whole name is the longest that lies between underscores, ids apart."""
        names = {
            squashed("".join(pieces[start:end]))
            for pieces in (label.split("_")[:12], _IDS.sub("", label).split("_")[:12])
            for start, end in combinations(range(len(pieces) + 1), 2)
        }
        known = [name for name in sorted(names) if ("name", name) in self._index]
        return set(self._index.get(("name", max(known, key=len, default="")), []))


def _is_another(person: Person, sender: Sender) -> bool:
    """Moodle numbers groups and participants apart, so a group's number may also be a person's."""
    return bool(person.group) and squashed(person.name or person.group) not in squashed(sender.name)
