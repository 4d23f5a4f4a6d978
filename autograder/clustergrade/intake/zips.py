"""Walking the files in a zip, whether a student made it or an LMS did.

Nothing is written to disk here. Each caller sets its own size limits, and decides what to do about
a member that is unsafe or cannot be read.
"""

import re
import stat
import zipfile
from collections.abc import Iterator

_LOCKED_FLAG = 0x1
_UTF8_NAME_FLAG = 0x800
# Only for these methods does zipfile stop expanding at the size that the zip declares.
_BOUNDED_PACKING = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)


class UnreadableMember(Exception):
    """A member is damaged, locked with a password, or packed in a way that is unsafe to expand."""


class ZipMember:
    """One file or folder in an open zip. Nothing is expanded until `read` is called."""

    def __init__(self, archive: zipfile.ZipFile, info: zipfile.ZipInfo) -> None:
        self._archive = archive
        self._info = info
        self.name = _decoded_name(info)
        # Some Windows programs separate folders with backslashes.
        self.parts = tuple(part for part in re.split(r"[/\\]", self.name) if part not in ("", "."))
        self.size = info.file_size

    @property
    def is_folder(self) -> bool:
        return not self.parts or self.name.endswith(("/", "\\"))

    @property
    def leads_outside(self) -> bool:
        """Whether the path is absolute, or climbs out of the zip through a parent folder."""
        is_absolute = re.match(r"[/\\]|[A-Za-z]:[/\\]", self.name) is not None
        return is_absolute or ".." in self.parts

    @property
    def is_link_or_device(self) -> bool:
        # The upper half of the attributes is a Unix mode, or 0 if another system made the zip.
        file_type = stat.S_IFMT(self._info.external_attr >> 16)
        return file_type not in (0, stat.S_IFREG, stat.S_IFDIR)

    @property
    def can_be_expanded(self) -> bool:
        is_locked = self._info.flag_bits & _LOCKED_FLAG
        return not is_locked and self._info.compress_type in _BOUNDED_PACKING

    @property
    def modified(self) -> int:
        """The time of the last change as the number YYYYMMDDhhmmss, which sorts by date."""
        return int("".join(f"{field:02}" for field in self._info.date_time))

    def read(self) -> bytes:
        """Return the contents, which are never longer than `size`."""
        if not self.can_be_expanded:
            raise UnreadableMember(self.name)
        try:
            with self._archive.open(self._info) as file:
                # Asking for one more byte takes zipfile to the end, where it verifies the checksum.
                return file.read(self.size + 1)
        except Exception as error:  # zipfile and zlib have no common exception
            raise UnreadableMember(self.name) from error


def zip_members(archive: zipfile.ZipFile) -> Iterator[ZipMember]:
    """Yield every file and folder, in the zip's own order."""
    for info in archive.infolist():
        yield ZipMember(archive, info)


def _decoded_name(info: zipfile.ZipInfo) -> str:
    """Return the member's name, with its accents intact.

    macOS and Linux write names in UTF-8 without setting the flag that says so, and zipfile then
    reads them as code page 437.
    """
    if info.flag_bits & _UTF8_NAME_FLAG:
        return info.filename
    try:
        return info.filename.encode("cp437").decode("utf-8")
    except UnicodeError:
        return info.filename
