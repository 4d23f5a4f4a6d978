"""An nbgrader course: its configuration, its folders and its lock."""

import logging
import os
import sys
import sysconfig
from collections.abc import Callable, Iterator
from contextlib import chdir, contextmanager
from dataclasses import dataclass
from datetime import datetime
from glob import escape, glob
from pathlib import Path

from filelock import FileLock, Timeout
from jupyter_core.paths import jupyter_config_path
from nbgrader.coursedir import CourseDirectory
from nbgrader.utils import parse_utc
from traitlets.config import Application, Config

from ..errors import UserError

CONFIG_FILE = "nbgrader_config.py"
QUIET = logging.getLogger("clustergrade.nbgrader")
QUIET.addHandler(logging.NullHandler())
QUIET.propagate = False


@dataclass(frozen=True)
class Course:
    directory: CourseDirectory
    config: Config

    @classmethod
    def open(cls, folder: Path) -> "Course":
        """With the configuration that nbgrader would have if it were run in `folder`."""
        if not (folder / CONFIG_FILE).is_file():
            raise UserError(
                f"{folder.resolve()} is not a course, as it has no {CONFIG_FILE}; name one with --course."
            )
        folder = folder.resolve()
        # To create a gradebook nbgrader runs `alembic`, even if our environment is not activated.
        os.environ["PATH"] = os.pathsep.join([sysconfig.get_path("scripts"), *os.get_exec_path()])
        sys.path.append(str(folder))  # nbgrader lets a course keep its plug-ins here
        loader = Application(raise_config_file_errors=True, log=QUIET)
        with chdir(folder):
            try:
                loader.load_config_file(CONFIG_FILE, [str(folder), *jupyter_config_path()])
                config = loader.config
                if "course_id" in config.Exchange:  # an older spelling, which nbgrader honours
                    config.CourseDirectory.course_id = config.Exchange.pop("course_id")
                directory = CourseDirectory(config=config, log=QUIET)
                scheme, _, file = directory.db_url.partition(":///")
                if scheme == "sqlite":
                    directory.db_url = f"sqlite:///{Path(file).resolve()}"
                directory.root  # noqa: B018 - its default is the current folder
            except Exception as error:
                raise UserError(
                    f"{folder / CONFIG_FILE} cannot be run: {type(error).__name__}: {error}."
                ) from error
        return cls(directory, config)

    @property
    def root(self) -> Path:
        return Path(self.directory.root)

    @property
    def file_mode(self) -> int:
        return 0o664 if self.directory.groupshared else 0o644

    def folder(self, step: str, assignment: str, student: str = ".") -> Path:
        """`step` is "source", "release", "submitted", "autograded" or "feedback"."""
        name = getattr(self.directory, f"{step}_directory")
        return Path(self.directory.format_path(name, student, assignment))

    def students(self, assignment: str) -> list[str]:
        """Those who have a submitted folder."""
        before, after = str(self.folder("submitted", assignment, "\0")).split("\0")
        found = [path for path in glob(f"{escape(before)}*{escape(after)}") if Path(path).is_dir()]
        students = {path[len(before) : len(path) - len(after)] for path in found}
        return sorted(students - set(self.directory.student_id_exclude.split(",")))

    @contextmanager
    def lock(self, waiting: Callable[[], None] = lambda: None) -> Iterator[None]:
        """One writer at a time. The system releases the lock if its holder is killed."""
        lock = FileLock(self.root / ".clustergrade.lock", mode=self.file_mode)
        try:
            lock.acquire(timeout=0)
        except Timeout:
            waiting()
            lock.acquire()
        try:
            yield
        finally:
            lock.release()


def parse_timestamp(text: bytes | None) -> datetime | None:
    """Raises ValueError if there is one and it cannot be read."""
    if text is None or not (stripped := text.decode("utf-8-sig").strip()):
        return None
    try:
        timestamp: datetime = parse_utc(stripped)
    except OverflowError as error:
        raise ValueError(error) from None
    return timestamp
