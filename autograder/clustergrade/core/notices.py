"""What a command has to tell its user, gathered before any of it is printed."""

from dataclasses import dataclass, field


def count(number: int, noun: str) -> str:
    """Return a phrase such as "1 file" or "2 files"."""
    return f"1 {noun}" if number == 1 else f"{number} {noun}s"


@dataclass
class Notices:
    """What a command did: a headline, lists of lines under headings, and closing remarks."""

    headline: str = ""
    lists: dict[str, list[str]] = field(default_factory=dict)
    remarks: list[str] = field(default_factory=list)

    def add(self, heading: str, line: str) -> None:
        self.lists.setdefault(heading, []).append(line)
