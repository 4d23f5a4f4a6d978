"""The one exception that the command line reports without a traceback."""

from collections.abc import Callable


class UserError(Exception):
    """Something the user can put right. Each argument is one line, which says how."""

    def __str__(self) -> str:
        return "\n".join(self.args)


# Whatever reads an author's files tells this of each mistake, and then carries on as best it can.
Report = Callable[[str], None]


def refuse(mistake: str) -> None:
    """The usual `Report`, which stops at the first mistake."""
    raise UserError(mistake)
