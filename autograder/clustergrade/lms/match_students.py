"""Which of the course's students each sender is. A group is one student, so it is marked once."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace

from ..kit.runtime.ids import plain_id
from .attempt import Attempt
from .roster_index import ANONYMOUS, People, Person, Sender, System, squashed, words

UNKNOWN = ""  # in place of a student, for the link that keeps the roster while work is anonymous


@dataclass(frozen=True)
class Work:
    """The attempt that is in `submitted/`."""

    digest: str
    system: System
    order: int | None
    late: bool
    reply_to: str


@dataclass(frozen=True)
class Link:
    """What the LMS knows of one student, for one assignment."""

    senders: list[Sender] = field(default_factory=list)
    people: list[Person] = field(default_factory=list)
    group: str = ""
    uploads: list[int] = field(default_factory=list)
    work: Work | None = None

    @property
    def anonymous(self) -> bool:
        return {sender.id.startswith(ANONYMOUS) for sender in self.senders} == {True}


def _lasting_ids(link: Link) -> list[tuple[System, str]]:
    """Moodle's numbers, and anonymous ones, are new for each assignment."""
    known: list[Sender | Person] = [] if link.group else [*link.senders, *link.people]
    return [
        (each.system, each.id)
        for each in known
        if each.system in ("Canvas", "Blackboard") and not each.id.startswith(ANONYMOUS)
    ]


def _as_folder(id: str) -> str:
    return re.sub(r"[^\w@.-]+", "-", id).strip(".-")[:60] or "student"


def _id_without_roster(sender: Sender) -> str:
    if sender.system in ("Blackboard", "") or sender.id.startswith(ANONYMOUS):
        return _as_folder(sender.id)
    return _as_folder("-".join([*words(sender.name[:40]), sender.id]))


def _key(sender: Sender) -> tuple[System, str]:
    return sender.system, sender.id or sender.name


class Placer:
    """`links` are this assignment's so far, `elsewhere` the others', and `enrolled` id -> email."""

    def __init__(
        self,
        people: People,
        links: Mapping[str, Link],
        elsewhere: Iterable[tuple[str, Link]],
        enrolled: Mapping[str, str],
    ) -> None:
        self._people = people
        self.links = {student: link for student, link in links.items() if link.work}
        self._lasting = {
            id: student
            for student, link in [*elsewhere, *links.items()]
            for id in _lasting_ids(link)
            if student != UNKNOWN
        }
        self._enrolled = {plain_id(email): id for id, email in enrolled.items() if email}
        self._enrolled |= {plain_id(id): id for id in enrolled}
        self._known: dict[object, str] = {}
        self._spelt = {plain_id(student): student for student in self.links}
        for student, link in list(self.links.items()):
            if any(people.behind(sender) for sender in link.senders):
                for sender in link.senders:
                    self._link(student, sender, [])
            self._remember(student)

    def place(self, attempt: Attempt) -> str:
        sender, members = attempt.sender, self._people.members(attempt.sender)
        found = self._people.behind(sender)
        clues: list[object] = [_key(sender), *self._unveiled(attempt)]
        clues += [squashed(members[0].group)] if members else []
        student = next((self._known[clue] for clue in clues if clue in self._known), None)
        if student is None:
            if members:
                wanted = _as_folder(f"group-{'-'.join(words(members[0].group))}")
            elif found:
                wanted = self._known.get(found[0]) or self._id_of(found[0])
            else:
                wanted = self._lasting.get(_key(sender)) or _id_without_roster(sender)
            student = self._free(wanted, sender, certain=bool(found) and not sender.system)
        self._link(student, sender, attempt.uploads)
        self._remember(student)
        return student

    def _unveiled(self, attempt: Attempt) -> list[int]:
        """Uploads that join an anonymous sender to a named one. A group's members share theirs."""
        anonymous = attempt.sender.id.startswith(ANONYMOUS)
        links = {id: self.links[self._known[id]] for id in attempt.uploads if id in self._known}
        return [
            id
            for id, link in links.items()
            if len(link.senders) == 1 and link.anonymous != anonymous
        ]

    def add_the_rest(self) -> None:
        """Those on the roster who have handed in nothing, or who may be behind anonymous work."""
        placed = People(person for link in self.links.values() for person in link.people)
        rest = [person for person in self._people.everyone if not placed.same_as(person)]
        if any(link.anonymous for link in self.links.values()):
            self.links[UNKNOWN] = Link(people=rest)
            return
        for person in rest:
            self.links[self._free(self._id_of(person), None, certain=False)] = Link(people=[person])

    def _link(self, student: str, sender: Sender, uploads: list[int]) -> None:
        link, members = self.links.get(student, Link()), self._people.members(sender)
        found = self._people.behind(sender)
        self.links[student] = replace(
            link,
            senders=[each for each in link.senders if _key(each) != _key(sender)] + [sender],
            people=members or (link.people if link.group else found or link.people),
            group=members[0].group if members else link.group,
            uploads=sorted({*link.uploads, *uploads}),
        )

    def _remember(self, student: str) -> None:
        link = self.links[student]
        clues = [*map(_key, link.senders), *link.uploads]
        clues += [squashed(link.group)] if link.group else link.people
        self._known |= dict.fromkeys(clues, student)

    def _id_of(self, person: Person) -> str:
        if student := self._lasting.get((person.system, person.id)):
            return student
        # An LMS's own number could be somebody else's student number.
        own = [each for each in (person.login, person.number, person.email) if each]
        for id in map(plain_id, own):
            if id in self._enrolled:
                return self._enrolled[id]
        if own:
            return _as_folder(own[0])
        return _id_without_roster(Sender(person.system, person.id, person.name or "participant"))

    def _free(self, wanted: str, sender: Sender | None, certain: bool) -> str:
        """Two senders in one system are two students, even if a disk could not tell their ids apart."""
        for number in range(1, len(self.links) + 2):
            id = wanted if number == 1 else f"{wanted}-{number}"
            id = self._spelt.setdefault(plain_id(id), self._enrolled.get(plain_id(id), id))
            if id not in self.links or certain:
                break
            if sender and all(each.system != sender.system for each in self.links[id].senders):
                break
        return id
