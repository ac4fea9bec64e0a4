"""What `site` has to tell the owner, beside writing the guide."""

from collections.abc import Iterable
from dataclasses import dataclass, field


@dataclass
class Remarks:
    faults: list[str] = field(default_factory=list)
    """Content that was meant for the guide, and is not in it."""
    notes: list[str] = field(default_factory=list)

    def fault(self, text: str) -> None:
        if text not in self.faults:
            self.faults.append(text)

    def note(self, text: str) -> None:
        if text not in self.notes:
            self.notes.append(text)


def quoted(names: Iterable[str]) -> str:
    return ", ".join(f'"{name}"' for name in names)
