"""Which of the course's students each sender is. A group is one student, so it is marked once."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace

from ..core.files import not_a_device
from ..kit.runtime.ids import plain_id
from .attempt import Attempt
from .roster_index import ANONYMOUS, People, Person, Sender, System, squashed, words

# While work is anonymous, the people who may have sent it are kept in one link, under this id.
UNKNOWN = ""


@dataclass(frozen=True)
class Work:
    """The stored record of the attempt that is in `submitted/`. `Attempt` explains the fields."""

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
        return bool(self.senders) and all(sender.is_anonymous for sender in self.senders)


def _lasting_ids(link: Link) -> list[tuple[System, str]]:
    """Return the LMS's ids that will name the same student in another assignment.

    Moodle's numbers, anonymous ids and groups are all new for each assignment.
    """
    if link.group:
        return []
    identities: list[Sender | Person] = [*link.senders, *link.people]
    return [
        (each.system, each.id)
        for each in identities
        if each.system in ("Canvas", "Blackboard") and not each.id.startswith(ANONYMOUS)
    ]


def _as_folder_name(id: str) -> str:
    # Windows drops a dot at the end of a name, and cutting a long id could leave one there.
    name = re.sub(r"[^\w@.-]+", "-", id).strip(".-")[:60].rstrip(".")
    return not_a_device(name or "student")


def _id_without_roster(sender: Sender) -> str:
    """Make a student id from the download alone: the username, or else the name and the number."""
    if sender.system in ("Blackboard", "") or sender.is_anonymous:
        return _as_folder_name(sender.id)
    return _as_folder_name("-".join([*words(sender.name[:40]), sender.id]))


def _sender_key(sender: Sender) -> tuple[System, str]:
    return sender.system, sender.id or sender.name


class StudentMatcher:
    """Gives each sender a student id, and builds up the assignment's `links` as it does so.

    It starts from the `links` of earlier imports of this assignment. `elsewhere` has the students
    and links of the other assignments, and `emails` has the address of each enrolled student.
    """

    def __init__(
        self,
        people: People,
        links: Mapping[str, Link],
        elsewhere: Iterable[tuple[str, Link]],
        emails: Mapping[str, str],
    ) -> None:
        self._people = people
        self.links = {student: link for student, link in links.items() if link.work}
        self._by_lasting_id: dict[tuple[System, str], str] = {}
        for student, link in [*elsewhere, *links.items()]:
            if student != UNKNOWN:
                self._by_lasting_id |= dict.fromkeys(_lasting_ids(link), student)
        # Enrolled students, by the plain form of their address and of their id.
        self._enrolled = {plain_id(email): student for student, email in emails.items() if email}
        self._enrolled |= {plain_id(student): student for student in emails}
        # A clue is a sender's key, a Canvas upload's id, a group's name or a person on the roster.
        self._by_clue: dict[object, str] = {}
        # Some disks ignore letter case, so each id keeps the spelling that it was first given.
        self._spellings = {plain_id(student): student for student in self.links}
        for student, link in list(self.links.items()):
            # This import's roster may know senders whom an earlier import could not identify.
            if any(people.behind(sender) for sender in link.senders):
                for sender in link.senders:
                    self._update_link(student, sender, uploads=[])
            self._remember_clues(student)

    def add(self, attempt: Attempt) -> str:
        """Link the attempt's sender to a student, and return that student's id."""
        student = self._known_student(attempt)
        if student is None:
            student = self._claim_id_for(attempt.sender)
        self._update_link(student, attempt.sender, attempt.uploads)
        self._remember_clues(student)
        return student

    def add_rest_of_roster(self) -> None:
        """Link those on the roster who handed in nothing, or who may be behind anonymous work."""
        linked = People(person for link in self.links.values() for person in link.people)
        rest = [person for person in self._people.everyone if not linked.same_as(person)]
        if any(link.anonymous for link in self.links.values()):
            self.links[UNKNOWN] = Link(people=rest)
            return
        for person in rest:
            student = self._claim_id(self._id_of(person), sender=None, is_certain=False)
            self.links[student] = Link(people=[person])

    def _known_student(self, attempt: Attempt) -> str | None:
        clues: list[object] = [_sender_key(attempt.sender), *self._revealing_uploads(attempt)]
        if members := self._people.members(attempt.sender):
            clues.append(squashed(members[0].group))
        for clue in clues:
            if clue in self._by_clue:
                return self._by_clue[clue]
        return None

    def _revealing_uploads(self, attempt: Attempt) -> list[int]:
        """Return the uploads that show an anonymous sender and a named one to be the same student.

        A shared upload proves nothing in any other case, since a group's members share theirs.
        """
        revealing = []
        for upload in attempt.uploads:
            if upload in self._by_clue:
                link = self.links[self._by_clue[upload]]
                if len(link.senders) == 1 and link.anonymous != attempt.sender.is_anonymous:
                    revealing.append(upload)
        return revealing

    def _claim_id_for(self, sender: Sender) -> str:
        """Choose the student id of a sender who has not been seen in this assignment."""
        members = self._people.members(sender)
        people = self._people.behind(sender)
        if members:
            wanted = _as_folder_name(f"group-{'-'.join(words(members[0].group))}")
        elif people:
            wanted = self._by_clue.get(people[0]) or self._id_of(people[0])
        else:
            wanted = self._by_lasting_id.get(_sender_key(sender)) or _id_without_roster(sender)
        # In a plain folder, one person on the roster may have files under several names.
        return self._claim_id(wanted, sender, is_certain=bool(people) and not sender.system)

    def _update_link(self, student: str, sender: Sender, uploads: list[int]) -> None:
        link = self.links.get(student, Link())
        if members := self._people.members(sender):
            link = replace(link, people=members, group=members[0].group)
        elif not link.group and (people := self._people.behind(sender)):
            link = replace(link, people=people)
        others = [other for other in link.senders if _sender_key(other) != _sender_key(sender)]
        self.links[student] = replace(
            link, senders=[*others, sender], uploads=sorted({*link.uploads, *uploads})
        )

    def _remember_clues(self, student: str) -> None:
        link = self.links[student]
        clues: list[object] = [*map(_sender_key, link.senders), *link.uploads]
        if link.group:
            clues.append(squashed(link.group))
        else:
            clues += link.people
        self._by_clue |= dict.fromkeys(clues, student)

    def _id_of(self, person: Person) -> str:
        """Return the id that the course already has for this person, or else a new one."""
        if student := self._by_lasting_id.get((person.system, person.id)):
            return student
        # `person.id` is left out, since an LMS's own number could be somebody's student number.
        own_ids = [id for id in (person.login, person.number, person.email) if id]
        for id in map(plain_id, own_ids):
            if id in self._enrolled:
                return self._enrolled[id]
        if own_ids:
            return _as_folder_name(own_ids[0])
        return _id_without_roster(Sender(person.system, person.id, person.name or "participant"))

    def _claim_id(self, wanted: str, sender: Sender | None, is_certain: bool) -> str:
        """Return `wanted`, with a number added if that id belongs to somebody else.

        Two senders in one LMS are two students, even if a disk could not tell their ids apart.
        A sender from another LMS may share the id, and so may one who `is_certain` to own it.
        """
        for number in range(1, len(self.links) + 2):
            student = wanted if number == 1 else f"{wanted}-{number}"
            plain = plain_id(student)
            student = self._spellings.setdefault(plain, self._enrolled.get(plain, student))
            if student not in self.links or is_certain:
                break
            systems = {other.system for other in self.links[student].senders}
            if sender and sender.system not in systems:
                break
        return student
