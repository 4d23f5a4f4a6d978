"""The students in an LMS's own sheet, or in one that the instructor typed."""

import re
from collections.abc import Iterator
from pathlib import Path

from ..core.errors import UserError
from .moodle_columns import PARTICIPANT, participant_word, worksheet_columns
from .moodle_status import Status
from .roster_index import People, Person, System, squashed
from .sheet import Row, Sheet, no_header, number_in
from .summary_rows import summary_rows

# Moodle and Blackboard translate their headers. Each list is in order of preference.
_HEADERS = {
    "id": "Identifier, Identifiant, Identificador, Identificativo, Identificatie, ID",
    "login": "SIS Login ID, Username, Login, Login ID, User ID, NetID, Anmeldename, Benutzername,"
    " Nom d'utilisateur, Nombre de usuario, Gebruikersnaam",
    "number": "SIS User ID, ID number, Student ID, Student number, Student no, SID, ID-Nummer,"
    " Matrikelnummer, Numéro d'identification, Número de ID",
    "email": "Email address, Email, E-Mail-Adresse, Adresse de courriel, Dirección de correo,"
    " Endereço de email, Indirizzo email, E-mailadres",
    "name": "Student, Full name, Student name, Name, Vollständiger Name, Nom complet,"
    " Nombre completo, Nome completo, Nome, Volledige naam",
    "first": "First name, Given name, Vorname, Prénom, Nombre, Voornaam",
    "last": "Last name, Surname, Family name, Nachname, Nom, Apellidos, Achternaam",
    "group": "Group, Group name, Team, Gruppe, Groupe, Grupo, Gruppo, Groep",
    "status": "Status",
    "section": "Section",
}
_WORDS = {field: list(map(squashed, names.split(","))) for field, names in _HEADERS.items()}
_IDENTITY = ("id", "login", "number", "email")
_ABOUT_A_PERSON = (*_IDENTITY, "name", "first", "last")
_NARROWEST_WORKSHEET = 5  # columns
_EMPTY_CELLS = ("-", "n/a", "na", "#n/a", "null")
# Moodle's English headers. In other languages, `moodle_columns` finds these by order and contents.
_MOODLE_HEADERS = {
    "grade": "grade",
    "maximumgrade": "maximum",
    "gradecanbechanged": "changeable",
    "lastmodifiedsubmission": "submitted",
    "lastmodifiedgrade": "graded",
    "feedbackcomments": "comments",
}


def _columns(header: list[str]) -> dict[str, int]:
    """Return the index of each field whose header we know."""
    index_of: dict[str, int] = {}
    for index, cell in enumerate(header):
        if len(cell) < 40:
            index_of.setdefault(squashed(cell), index)
    columns = {}
    for field, names in _WORDS.items():
        if indexes := [index_of[name] for name in names if name in index_of]:
            columns[field] = indexes[0]
    if _is_blackboard(header) and len(header) > 3:
        # Blackboard's first columns have the same order in every language.
        columns = {"last": 0, "first": 1, "login": 2} | columns
    return columns


def _is_blackboard(header: list[str]) -> bool:
    return any(re.search(r"\] *\|\d+$", cell) for cell in header)


def _header_score(cells: list[str]) -> float:
    """Score how much a row looks like the header. A row that cannot be the header scores 0."""
    columns = _columns(cells)
    if columns.keys() & _IDENTITY:
        return 1 + len(columns)
    # It may be Moodle's, in a language that we have no words for. The rows below will tell.
    titles = [cell for cell in cells if cell and number_in(cell) is None]
    if len(titles) < _NARROWEST_WORKSHEET or re.search(r"\d", titles[0]):
        return 0
    # A wider row scores more, but always less than a row with headers that we know.
    return 1 - 1 / len(titles)


class Roster:
    """A sheet of students: which LMS wrote it, what its columns hold, and who is on each row."""

    def __init__(self, path: Path) -> None:
        self.sheet = Sheet(path, _header_score)
        self.columns = _columns(self.sheet.header)
        self.system = self._system()
        if not self.system and (worksheet := self._worksheet_columns()):
            self.system, self.columns = "Moodle", worksheet
        if not self.columns.keys() & _IDENTITY:
            raise no_header(path)
        self.rows: dict[Person, list[Row]] = {}
        for row, person in self._read():
            self.rows.setdefault(person, []).append(row)
        if not self.rows:
            raise UserError(f"{path} lists no students.")
        ids = [row[self.columns.get("id")] for row in self.sheet.rows]
        self.people = People(self.rows, participant_word(ids))
        self.first_rows = {person: rows[0] for person, rows in self.rows.items()}
        for person, row in self.first_rows.items():
            # Looking a person up finds nobody if two people share the id.
            if not self.people.same_as(person):
                raise self.sheet.mistake(
                    row, f"another row also has the id of {person}; remove one"
                )

    def people_and_rows(self) -> Iterator[tuple[Person, Row]]:
        """Yield each row that is a student's. A person who is listed twice comes up twice."""
        for person, rows in self.rows.items():
            for row in rows:
                yield person, row

    def _cell(self, row: Row, field: str) -> str:
        text = row[self.columns.get(field)]
        if field in _IDENTITY:
            if re.fullmatch(r"\d[.,]\d+E\+\d+", text, re.IGNORECASE):
                what = f"a spreadsheet has turned an id into {text}; download the sheet again"
                raise self.sheet.mistake(row, what)
            # A spreadsheet may have saved the id 123 as '123, ="123" or 123.0.
            text = re.sub(r"""^(?:'|=")?(\d+)(?:"|[.,]00?)?$""", r"\1", text)
        return "" if text.casefold() in _EMPTY_CELLS else text

    def _system(self) -> System:
        header = set(map(squashed, self.sheet.header))
        if _is_blackboard(self.sheet.header) or {"username", "lastaccess"} <= header:
            return "Blackboard"
        if "id" in header and header & {"section", "sisloginid", "sisuserid"}:
            return "Canvas"
        return ""

    def _worksheet_columns(self) -> dict[str, int]:
        """Return the columns of a Moodle grading worksheet, or nothing if this is not one."""
        header = [squashed(title) for title in self.sheet.header]
        id_column = self.columns.get("id")
        if id_column is None:
            # In a language that we do not know, the identifier is still the first column.
            id_column = next(n for n, title in enumerate(self.sheet.header) if title)
            if id_column in self.columns.values():
                return {}
        if not participant_word([row[id_column] for row in self.sheet.rows]):
            return {}
        participants = [row for row in self.sheet.rows if PARTICIPANT.fullmatch(row[id_column])]
        named = {
            field: header.index(title)
            for title, field in _MOODLE_HEADERS.items()
            if title in header
        }
        columns = worksheet_columns(participants, {**self.columns, **named, "id": id_column})
        has_moodle_headers = "id" in self.columns and (
            "identifier" in header or "status" in self.columns or len(header) > 6
        )
        has_moodle_structure = "maximum" in columns and "graded" in columns
        return columns if has_moodle_headers or has_moodle_structure else {}

    def _read(self) -> Iterator[tuple[Row, Person]]:
        about = {self.columns[field] for field in _ABOUT_A_PERSON if field in self.columns}
        summaries = summary_rows(self.sheet.rows, about)
        for row in self.sheet.rows:
            if row.number in summaries:
                continue
            id, login, number, email = (self._cell(row, field) for field in _IDENTITY)
            if self.system == "Moodle":
                participant = PARTICIPANT.fullmatch(id)
                id = participant["number"] if participant else ""
            elif self.system == "Blackboard":
                id = login
            elif self.system == "":
                # In a sheet that the instructor typed, "ID" means the student number.
                number = number or id
                id = ""
            elif id and not id.isdigit():
                raise self.sheet.mistake(row, f"{id} is not one of Canvas's ids")
            name = " ".join(f"{self._cell(row, 'first')} {self._cell(row, 'last')}".split())
            name = name or self._cell(row, "name")
            if id or login or number or email:
                group = self._cell(row, "group")
                yield row, Person(self.system, id, login, number, email, name, group)

    def status(self, person: Person) -> Status:
        if self.system != "Moodle":
            return Status()
        row = self.first_rows[person]
        return Status(self._cell(row, "status"), self._cell(row, "submitted"))
