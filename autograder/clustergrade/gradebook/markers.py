"""Each marker's lasting address: a port, and a secret key that says who they are.

These are in a file that only the person who runs `mark` can read. The gradebook would not do,
since a course that also has other assignments may leave it open to everyone.
"""

import re
import secrets
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from urllib.parse import quote

import msgspec
from filelock import FileLock

from ..core.errors import UserError
from ..core.files import write_file
from .course import Course
from .history import current_user

_NAME = re.compile(r"\w[\w.@' -]{0,63}")


class _Addresses(msgspec.Struct):
    port: int = 0  # none yet
    keys: dict[str, str] = {}  # by marker


class Markers:
    """The markers of one assignment. The file is read afresh, so a withdrawal acts at once."""

    def __init__(self, course: Course, assignment: str) -> None:
        self.path = course.root / f".markers-{assignment}-{quote(current_user(), safe='')}.json"

    @property
    def port(self) -> int:
        return self._read().port

    @property
    def names(self) -> list[str]:
        return list(self._read().keys)

    def with_key(self, key: str) -> str | None:
        """Return the marker whose key this is, if it is anybody's."""
        for name, own in self._read().keys.items():
            if secrets.compare_digest(key.encode(errors="replace"), own.encode()):
                return name
        return None

    def admit(self, names: Iterable[str]) -> dict[str, str]:
        """Return each marker's key, making one for whoever has none."""
        with self._changing() as addresses:
            return {
                name: addresses.keys.setdefault(name, secrets.token_urlsafe(24)) for name in names
            }

    def withdraw(self, names: Iterable[str]) -> None:
        with self._changing() as addresses:
            for name in names:
                if name not in addresses.keys:
                    known = ", ".join(self.names) or "nobody"
                    raise UserError(f"{name} has no address from you; these have: {known}.")
                del addresses.keys[name]

    def remember_port(self, port: int) -> None:
        with self._changing() as addresses:
            addresses.port = port

    def _read(self) -> _Addresses:
        try:
            return msgspec.json.decode(self.path.read_bytes(), type=_Addresses)
        except FileNotFoundError:
            return _Addresses()
        except msgspec.DecodeError:
            raise UserError(
                f"{self.path} is damaged; delete it, and give out new addresses."
            ) from None

    @contextmanager
    def _changing(self) -> Iterator[_Addresses]:
        with FileLock(self.path.with_suffix(".lock"), mode=0o600):
            addresses = self._read()
            yield addresses
            write_file(self.path, msgspec.json.encode(addresses), private=True)


def marker_names(listed: str) -> list[str]:
    """Return the names in a list such as "ann,bo"."""
    names = [name.strip() for name in listed.split(",")]
    for name in names:
        if not _NAME.fullmatch(name):
            raise UserError(
                f"{name!r} cannot be a marker's name; give short names with commas between them, "
                "as in ann,bo."
            )
    if len({name.casefold() for name in names}) < len(names):
        raise UserError("Two markers have the same name; the history could not tell them apart.")
    return names
