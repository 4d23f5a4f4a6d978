"""Pack, for `upgrade`, every version of the content that was shipped before courses had a record.

Later versions are recorded in each course, so this need not be run again when the content changes.
"""

import io
import subprocess
import tarfile

from clustergrade.content.loading import CONTENT_FOLDERS
from clustergrade.content.origin import UNRECORDED


def git(*arguments: str) -> bytes:
    return subprocess.run(["git", *arguments], check=True, capture_output=True).stdout


added = git("log", "--diff-filter=A", "--format=%h", "--", str(UNRECORDED)).decode().split()
last = added[-1] if added else "HEAD"
commits = git("log", "--reverse", "--format=%h", last, "--", *CONTENT_FOLDERS)
with tarfile.open(UNRECORDED, "w:xz") as packed:
    for commit in commits.decode().split():
        with tarfile.open(fileobj=io.BytesIO(git("archive", commit, *CONTENT_FOLDERS))) as version:
            for member in version:
                if member.isfile():
                    file = version.extractfile(member)
                    packed.addfile(member.replace(name=f"{commit}/{member.name}"), file)
