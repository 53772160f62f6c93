"""What a stage read, kept and dropped. Summaries hold no article text."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any

_MOST_NOTES = 20


def printable(text: str) -> str:
    """Escape the bytes of a file name that are not UTF-8, since JSON cannot hold them."""
    return text.encode(errors="backslashreplace").decode()


@dataclass
class Summary:
    """The counts and notes of one stage, such as `load`, whose `unit` is what it counts."""

    stage: str
    unit: str
    kept: int = 0
    dropped: Counter[str] = field(default_factory=Counter)
    """Counts by reason."""
    notes: list[str] = field(default_factory=list)
    details: dict[str, Any] = field(default_factory=dict)
    """Figures for the report."""
    notes_by_kind: dict[str, list[str]] = field(default_factory=dict)
    """Notes of which there may be thousands, until `shorten_notes` moves a few into `notes`."""

    @property
    def read(self) -> int:
        """Return the number of items, kept or not."""
        return self.kept + self.dropped.total()

    def add(self, other: "Summary") -> None:
        """Add the counts and notes from another part of the same input."""
        self.kept += other.kept
        self.dropped += other.dropped
        self.notes += other.notes
        for kind, notes in other.notes_by_kind.items():
            self.notes_by_kind.setdefault(kind, []).extend(notes)
        for name in "readings_removed", "documents":
            self.count(name, other.details.get(name, 0))

    def count(self, name: str, number: int = 1) -> None:
        """Add to one of the `details`, such as the furigana that cleaning took out of the text."""
        if number:
            self.details[name] = self.details.get(name, 0) + number

    def note(self, kind: str, note: str) -> None:
        """Add a note that may come for every file or row. `kind` is plural: "skipped files"."""
        self.notes_by_kind.setdefault(kind, []).append(printable(note))

    def shorten_notes(self) -> None:
        """Move the first few notes of each kind into `notes`, and count the rest."""
        for kind, notes in self.notes_by_kind.items():
            self.notes += notes[:_MOST_NOTES]
            if len(notes) > _MOST_NOTES:
                self.notes.append(f"more {kind}: {len(notes) - _MOST_NOTES:,}")
        self.notes_by_kind.clear()

    def to_record(self) -> dict[str, Any]:
        """Return the summary as JSON values."""
        dropped, notes = dict(sorted(self.dropped.items())), list(map(printable, self.notes))
        record = {**vars(self), "read": self.read, "dropped": dropped, "notes": notes}
        if not self.notes_by_kind:  # Only the summary inside a shard's index still has any.
            del record["notes_by_kind"]
        return record

    @classmethod
    def from_record(cls, record: dict[str, Any]) -> "Summary":
        """Return the summary that `to_record` described."""
        fields = {key: value for key, value in record.items() if key not in ("read", "dropped")}
        return cls(**fields, dropped=Counter(record["dropped"]))

    def __str__(self) -> str:
        lines = [f"{self.stage}: read {self.read:,} {self.unit}, kept {self.kept:,}"]
        lines += [f"  dropped {n:,}: {reason}" for reason, n in self.dropped.most_common() if n]
        if removed := self.details.get("readings_removed"):
            lines.append(f"  removed {removed:,} readings (furigana); --brackets none keeps them")
        return "\n".join(lines + [f"  {note}" for note in self.notes])
