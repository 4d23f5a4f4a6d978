"""What a command has to tell its user, gathered before any of it is printed."""

from dataclasses import dataclass, field


def count(number: int, noun: str) -> str:
    return f"{number} {noun}{'s' * (number != 1)}"


@dataclass
class Notices:
    """What a command did, with lists that are shown in full."""

    headline: str = ""
    lists: dict[str, list[str]] = field(default_factory=dict)
    remarks: list[str] = field(default_factory=list)

    def add(self, heading: str, line: str) -> None:
        self.lists.setdefault(heading, []).append(line)
