"""An nbgrader course: its configuration, its folders and its lock."""

import logging
import os
import stat
import sys
import sysconfig
from collections.abc import Callable, Iterator
from contextlib import chdir, contextmanager
from dataclasses import dataclass
from datetime import datetime
from glob import escape, glob
from pathlib import Path

from filelock import FileLock, Timeout
from nbgrader.apps.baseapp import NbGrader
from nbgrader.coursedir import CourseDirectory
from nbgrader.utils import parse_utc
from sqlalchemy import make_url
from traitlets.config import Config

from ..core.errors import UserError
from ..core.files import umask

CONFIG_FILE = "nbgrader_config.py"
LOCK_FILE = ".clustergrade.lock"
# nbgrader's commands that release, collect and give back work refuse to run on Windows.
HAS_EXCHANGE = sys.platform != "win32"
# nbgrader's classes are given this logger, which discards what they have to say.
QUIET = logging.getLogger("clustergrade.nbgrader")
QUIET.addHandler(logging.NullHandler())
QUIET.propagate = False


class _ConfigReader(NbGrader):
    """nbgrader's own start-up, so that the same files are read in the same order."""

    def init_syspath(self) -> None:
        # A course may keep plug-ins in its folder. Last on the path, they cannot hide a library.
        sys.path.append(os.getcwd())

    def init_logging(self, *_: object, **__: object) -> None:
        """Do nothing, since the course's log file is for nbgrader's own commands."""

    def migrate_config(self) -> None:
        """Do nothing, since reading a course should write nothing in the user's home."""

    def exit(self, exit_status: int | str | None = 0) -> None:
        """Raise the error again, where traitlets would exit over a bad setting."""
        raise


@dataclass(frozen=True)
class Course:
    directory: CourseDirectory
    config: Config

    @classmethod
    def open(cls, folder: Path) -> Course:
        """Open the course with the configuration that nbgrader would have if run in `folder`."""
        folder = folder.resolve()
        not_a_course = UserError(
            f"{folder} is not a course, as it has no {CONFIG_FILE}; name one with --course."
        )
        # The user's own config may lead from the current folder to a course, as it does for
        # nbgrader. A folder that was named by mistake must not lead there.
        if not (folder / CONFIG_FILE).is_file() and folder != Path.cwd().resolve():
            raise not_a_course
        # To create a gradebook nbgrader runs `alembic`, even if our environment is not activated.
        os.environ["PATH"] = os.pathsep.join([sysconfig.get_path("scripts"), *os.get_exec_path()])
        reader = _ConfigReader(raise_config_file_errors=True, log=QUIET)
        with chdir(folder):
            try:
                reader.initialize([])
            except Exception as error:
                raise UserError(
                    f"{folder / CONFIG_FILE} cannot be run: {type(error).__name__}: {error}."
                ) from error
            directory = reader.coursedir
            scheme, _, file = directory.db_url.partition(":///")
            if scheme == "sqlite":  # a relative path would go wrong once we leave the folder
                directory.db_url = f"sqlite:///{Path(file).resolve()}"
        if not any(Path(place, CONFIG_FILE).is_file() for place in (folder, directory.root)):
            raise not_a_course
        return cls(directory, reader.config)

    @property
    def root(self) -> Path:
        return Path(self.directory.root)

    @property
    def gradebook_file(self) -> Path | None:
        """The SQLite file, or None if the gradebook is on a database server."""
        url = make_url(self.directory.db_url)
        return Path(url.database) if url.database and url.get_backend_name() == "sqlite" else None

    @property
    def file_mode(self) -> int:
        return 0o664 if self.directory.groupshared else 0o644

    @property
    def outsiders(self) -> int:
        """The permission bits of everyone who is not an instructor."""
        return stat.S_IRWXO if self.directory.groupshared else stat.S_IRWXO | stat.S_IRWXG

    def folder(self, step: str, assignment: str, student: str = ".") -> Path:
        """Return a folder in one of nbgrader's steps, such as "source" or "submitted"."""
        name = getattr(self.directory, f"{step}_directory")
        return Path(self.directory.format_path(name, student, assignment))

    def students(self, assignment: str, step: str = "submitted") -> list[str]:
        """Return the students who have a folder at that step, less any that the course excludes."""
        # The course decides where in a path the id goes. No real path holds a NUL, so putting one
        # in place of the id shows what comes before it and after it.
        before, after = str(self.folder(step, assignment, "\0")).split("\0")
        paths = [path for path in glob(f"{escape(before)}*{escape(after)}") if Path(path).is_dir()]
        students = {path[len(before) : len(path) - len(after)] for path in paths}
        return sorted(students - set(self.directory.student_id_exclude.split(",")))

    @contextmanager
    def lock(self, waiting: Callable[[], None] = lambda: None) -> Iterator[None]:
        """Hold the course's lock, first calling `waiting` if another process has it.

        The system releases the lock if its holder is killed. In a `groupshared` course, files that
        are made under the lock can be replaced by the other instructors.
        """
        lock = FileLock(self.root / LOCK_FILE, mode=self.file_mode)
        try:
            lock.acquire(timeout=0)
        except Timeout:
            waiting()
            lock.acquire()
        try:
            with umask(allow=stat.S_IRWXG if self.directory.groupshared else 0):
                yield
        finally:
            lock.release()


def parse_timestamp(text: bytes | None) -> datetime | None:
    """Return the time in a timestamp file, or None if it is empty. Raises ValueError if garbled."""
    if text is None or not (stripped := text.decode("utf-8-sig").strip()):
        return None
    try:
        timestamp: datetime = parse_utc(stripped)
    except OverflowError as error:
        raise ValueError(error) from None
    return timestamp
