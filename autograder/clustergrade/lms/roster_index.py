"""Looking up the sender of a file among the people on a roster."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import combinations
from typing import Literal

from ..kit.runtime.ids import plain_id

System = Literal["Canvas", "Moodle", "Blackboard", ""]  # blank for a plain folder or sheet
ANONYMOUS = "anon_"  # how an anonymous sender's id starts
_MAX_NAME_PARTS = 12  # limits the combinations that are tried for an absurdly long name
_IDS = re.compile(r"[^\s_()]+@[^\s_()]+|[^\W\d_]*\d[^\W_]*")  # addresses, and words with digits


@dataclass(frozen=True)
class Sender:
    """Whoever handed in a file, as the download names them. It may be a group."""

    system: System
    id: str
    name: str = ""

    @property
    def is_anonymous(self) -> bool:
        return self.id.startswith(ANONYMOUS)


@dataclass(frozen=True)
class Person:
    """A student as a roster lists them. `id` is the one that the same LMS's downloads use."""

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
    """Split text into words without letter case, accents or punctuation, which file names lose."""
    letters = unicodedata.normalize("NFKD", text.casefold())
    return re.findall(r"[^\W_]+", "".join(c for c in letters if not unicodedata.combining(c)))


def squashed(text: str) -> str:
    """Return the `words` run together, for comparing names and headers however they are spelt."""
    return "".join(words(text))


def spellings(name: str) -> set[str]:
    """Return every rotation of a name, squashed, since the family name may come first or last."""
    parts = words(name)[:_MAX_NAME_PARTS]
    return {"".join(parts[cut:] + parts[:cut]) for cut in range(len(parts))}


class People:
    """The people on a roster, indexed by each id and name that they may go by.

    Each look-up returns a list, which is empty if nobody fits or if it is unclear who does.
    `anonymous_name` is what Moodle calls everyone whose name it hides, such as "participant".
    """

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
        """Return the person under the first key that is known, or nobody if several share it."""
        for kind, value in keys:
            if value and (kind, value) in self._index:
                people = self._index[kind, value]
                return people if len(people) == 1 else []
        return []

    def with_id(self, id: str) -> list[Person]:
        """Return the person who has this id, whichever kind of id it is."""
        kinds = ("login", "number", "email", "Canvas id", "mailbox")
        keys = [(kind, plain_id(id)) for kind in kinds]
        if id.isdigit():
            keys.append(("digits", id.lstrip("0")))
        return self._only(*keys)

    def same_as(self, other: Person) -> list[Person]:
        """Return the person who shares an id with `other`, who may come from another roster."""
        return self._only(
            (f"{other.system} id", plain_id(other.id)),
            ("login", plain_id(other.login)),
            ("number", plain_id(other.number)),
            ("email", plain_id(other.email)),
            ("digits", other.number.lstrip("0")),
        )

    def members(self, sender: Sender) -> list[Person]:
        """Return the members of the group that the sender is, or nobody if it is not a group.

        Work is a group's only if it bears the group's name. Being in a group is not enough, since a
        roster's column may list tutorial groups.
        """
        name = squashed(sender.name or sender.id)
        return self._index.get(("group", name), []) if name else []

    def behind(self, sender: Sender) -> list[Person]:
        """Return the people whose work this sender's is: one person, or a group's members."""
        if members := self.members(sender):
            return members
        roster_system = self.everyone[0].system if self.everyone else ""
        shares_ids = sender.system != "" and sender.system == roster_system
        if sender.system == "Moodle":
            return self._behind_moodle_folder(sender, shares_ids)
        sender_has_username = sender.system in ("Blackboard", "")
        if sender_has_username and (people := self.with_id(sender.id)):
            return people
        # Names can mislead, so they serve only if the roster and the download share no ids.
        if not shares_ids:
            return self._only(("name", squashed(sender.name or sender.id)))
        if sender.system == "Canvas":
            return self._only(("Canvas id", sender.id))
        return []

    def _behind_moodle_folder(self, sender: Sender, has_participants: bool) -> list[Person]:
        """Return the person whose Moodle folder this is.

        Sites put usernames and words of their own around the name, and some drop the number.
        """
        named = self._named_in(sender.name)
        if has_participants and sender.id:
            candidates = set(self._only(("Moodle id", sender.id)))
            if named:
                candidates &= named
                if not candidates:
                    # The number may be a student number instead, if the name agrees with that.
                    candidates = set(self.with_id(sender.id)) & named
            if squashed(sender.name) != self._anonymous_name:
                candidates = {person for person in candidates if not _is_another(person, sender)}
        else:
            pieces = {*sender.name.split("_"), *_IDS.findall(sender.name)}
            identified = {person for piece in pieces for person in self.with_id(piece)}
            candidates = named | identified
            if named and identified:  # then the two must agree
                candidates = named & identified
        return list(candidates) if len(candidates) == 1 else []

    def _named_in(self, label: str) -> set[Person]:
        """Return the people with the longest whole name that lies between underscores in `label`.

        The label is tried both as it is and with anything that looks like an id taken out.
        """
        names = set()
        for text in (label, _IDS.sub("", label)):
            pieces = text.split("_")[:_MAX_NAME_PARTS]
            for start, end in combinations(range(len(pieces) + 1), 2):
                names.add(squashed("".join(pieces[start:end])))
        known = [name for name in sorted(names) if ("name", name) in self._index]
        if not known:
            return set()
        return set(self._index["name", max(known, key=len)])


def _is_another(person: Person, sender: Sender) -> bool:
    """Whether the sender has this person's number but is really some group.

    Moodle numbers groups and participants separately, so a group's number may also be a person's.
    """
    return bool(person.group) and squashed(person.name or person.group) not in squashed(sender.name)
