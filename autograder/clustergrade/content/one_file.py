"""The worksheet as one notebook, with a folded cell that unpacks the kit and the data."""

import base64
import io
import re
import zipfile
from collections.abc import Mapping

from ..core.code_text import statements
from .notebooks import Notebook, plain_cell

MAX_PACKED = 10 * 2**20  # bytes; editors struggle with a larger cell
_TITLE = "#@title Set-up: run this cell first. It needs no reading, and is not marked."
_UNPACK = "_unpack_labkit"
# It must run on a Python that is too old for the kit, so that the kit can say so.
_CODE = f'''\
{_TITLE}
def {_UNPACK}(packed):
    import atexit, base64, io, os, shutil, sys, tempfile, zipfile

    folder = tempfile.mkdtemp(prefix="labkit-")
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    archive = zipfile.ZipFile(io.BytesIO(base64.b64decode(packed)))
    for name in archive.namelist():
        if name.startswith("labkit/"):
            archive.extract(name, folder)
        elif not os.path.exists(name):  # a data file, which goes beside the notebook
            archive.extract(name)
    sys.path.insert(0, folder)


{_UNPACK}("""
{{packed}}""")
del {_UNPACK}'''
_PACKED = re.compile(rf"""(?<={_UNPACK}\()\s*["']{{3}}[A-Za-z0-9+/=\s]*+""")
_ITS_TITLE = re.compile(rf"(?m)^# ?{re.escape(_TITLE[1:])}\n?")
_LONGEST_READ = 4 * 2**20  # characters; intake refuses code long before this


def pack(files: Mapping[str, bytes]) -> bytes:
    """A zip with no dates in it, so that the same files always give the same notebook."""
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, data in files.items():
            archive.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED, compresslevel=9)
    return packed.getvalue()


def with_set_up(book: Notebook, packed: bytes) -> Notebook:
    """The notebook, with the set-up cell above its first code cell."""
    source = _CODE.replace("{packed}", base64.encodebytes(packed).decode())
    cell = plain_cell("labkit-set-up", source, markdown=False)
    # JupyterLab and VS Code fold it for the first of these, and Colab for the second.
    cell["metadata"] = {"jupyter": {"source_hidden": True}, "cellView": "form"}
    cell["metadata"] |= {"editable": False, "deletable": False}
    cells = [each | {"source": "".join(each["source"])} for each in book["cells"]]
    first_code = next(n for n, each in enumerate(cells) if each["cell_type"] == "code")
    cells.insert(first_code, cell)
    return book | {"cells": cells}


def without_set_up(code: str) -> str:
    """Submitted code without the set-up, which is never run. What a student added to it stays."""
    if _UNPACK not in code:
        return code
    code = _ITS_TITLE.sub("", _PACKED.sub('"""', code))
    if len(code) > _LONGEST_READ:
        return code
    return "".join(
        statement.above if _UNPACK in statement.reads else statement.text
        for statement in statements(code)
    )
