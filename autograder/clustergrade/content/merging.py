"""The three-way merge of an assignment's files, by libgit2, which also follows renamed files."""

import difflib
import re
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

import pygit2
from pygit2 import IndexEntry
from pygit2.enums import FileMode, MergeFavor

from .origin import Files, differing

Side = Literal["mine", "shipped"]
_FAVOUR = {None: MergeFavor.NORMAL, "mine": MergeFavor.OURS, "shipped": MergeFavor.THEIRS}
_CLASH = re.compile(r"(?ms)^<{7}[^\n]*\n(.*?)^={7}\n(.*?)^>{7}")
_NO_LONGER_SHIPPED = (
    "You edited it, and it is no longer shipped; its checks may be in another file."
)
_REMOVED_BY_INSTRUCTOR = "You removed it, and the shipped one has changed."


@dataclass(frozen=True)
class Merged:
    files: Files
    clashes: dict[str, list[str]]  # for each file whose changes clash, the lines to show


def merge(origin: Files, mine: Files, shipped: Files, prefer: Side | None = None) -> Merged:
    """Where the two sides clash, `prefer` wins. Without it, such a file is left out."""
    with tempfile.TemporaryDirectory(prefix="clustergrade-", ignore_cleanup_errors=True) as scratch:
        repository = pygit2.init_repository(scratch, bare=True)
        base, ours, theirs = (_tree(repository, files) for files in (origin, mine, shipped))
        index = repository.merge_trees(base, ours, theirs, favor=_FAVOUR[prefer])
        files = {str(entry.path): repository[entry.id].read_raw() for entry in index}
        clashes = {}
        # A file that one side removed and the other changed is left over, whichever is preferred.
        for before, own, new in index.conflicts or []:
            paths = [entry.path for entry in (own, new, before) if entry]
            for path in paths:
                files.pop(path, None)
            if prefer and (winner := own if prefer == "mine" else new):
                files[winner.path] = repository[winner.id].read_raw()
            elif not prefer and own and new:
                clashes[paths[0]] = list(_clashing_lines(repository, before, own, new))
            elif not prefer:
                clashes[paths[0]] = [_NO_LONGER_SHIPPED if own else _REMOVED_BY_INSTRUCTOR]
    return Merged(files, clashes)


def _tree(repository: pygit2.Repository, files: Files) -> pygit2.Oid:
    index = pygit2.Index()
    for path, data in files.items():
        index.add(IndexEntry(path, repository.create_blob(data), FileMode.BLOB))
    return index.write_tree(repository)


def _clashing_lines(
    repository: pygit2.Repository, before: IndexEntry | None, mine: IndexEntry, shipped: IndexEntry
) -> Iterator[str]:
    try:
        marked = repository.merge_file_from_index(before, mine, shipped)
    except UnicodeDecodeError, RuntimeError:  # the second is how it refuses a binary file
        yield "It is not UTF-8 text, so the lines cannot be shown."
        return
    for own, new in _CLASH.findall(marked.contents if marked else ""):
        yield from (f"mine    | {line}" for line in own.splitlines() or ["(removed)"])
        yield from (f"shipped | {line}" for line in new.splitlines() or ["(removed)"])


def diff(before: Files, after: Files) -> dict[str, list[str]]:
    """Return the lines of a unified diff for each file that differs."""
    changes = {}
    for path in differing(before, after):
        old, new = (
            files.get(path, b"").decode(errors="replace").splitlines() for files in (before, after)
        )
        changes[path] = list(difflib.unified_diff(old, new, path, path, n=1, lineterm=""))
    return changes
