"""What a worksheet's cells said before they were edited, since students' copies still say it."""

import json
from pathlib import Path

import msgspec

from ..core.errors import UserError
from ..core.files import write_file
from .worksheet import Worksheet

_FILE = "earlier-wording.json"


def read_wording(folder: Path) -> dict[str, list[str]]:
    """A cell's id -> each source that it has had, other than today's."""
    if not (path := folder / _FILE).exists():
        return {}
    try:
        return msgspec.json.decode(path.read_bytes(), type=dict[str, list[str]])
    except msgspec.DecodeError as error:
        raise UserError(f"{path}: {error}.") from None


def remember_wording(folder: Path, worksheet: Worksheet, released: Path) -> None:
    """Keep whatever the notebook at `released` says and the worksheet no longer does."""
    try:
        cells = json.loads(released.read_bytes())["cells"]
        built = [(str(cell["id"]), "".join(cell["source"])) for cell in cells]
    except OSError, ValueError, LookupError, TypeError:  # not built yet, or not by us
        return
    earlier, current = read_wording(folder), {cell.source for cell in worksheet.cells}
    gone = [(id, text) for id, text in built if text not in {*current, *earlier.get(id, [])}]
    for id, text in gone:
        earlier.setdefault(id, []).append(text)
    if gone:
        write_file(folder / _FILE, json.dumps(earlier, indent=1).encode())
