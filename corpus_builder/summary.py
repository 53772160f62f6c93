"""What a stage read, kept and dropped. Summaries hold no article text."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any

_MOST_NOTES = 20


def printable(text: str) -> str:
    """File names may hold bytes that are not UTF-8, which JSON cannot."""
    return text.encode(errors="backslashreplace").decode()


@dataclass
class Summary:
    stage: str
    unit: str
    kept: int = 0
    dropped: Counter[str] = field(default_factory=Counter)
    """Counts by reason."""
    notes: list[str] = field(default_factory=list)
    details: dict[str, Any] = field(default_factory=dict)
    """Figures for the report."""

    @property
    def read(self) -> int:
        return self.kept + self.dropped.total()

    def add(self, other: "Summary") -> None:
        self.kept += other.kept
        self.dropped += other.dropped
        self.notes += other.notes
        self.count_readings(other.details.get("readings_removed", 0))

    def count_readings(self, removed: int) -> None:
        """Count furigana that cleaning took out of the text."""
        if removed:
            self.details["readings_removed"] = self.details.get("readings_removed", 0) + removed

    def shorten_notes(self) -> None:
        """Of many notes that start with the same word, keep the first few and count the rest."""
        kinds: Counter[str] = Counter()
        kept = []
        for note in self.notes:
            kinds[kind := note.split()[0].rstrip(":")] += 1
            if kinds[kind] <= _MOST_NOTES:
                kept.append(note)
        more = ((kind, count - _MOST_NOTES) for kind, count in kinds.items())
        self.notes[:] = kept + [f"{kind}: {n:,} more like those" for kind, n in more if n > 0]

    def to_record(self) -> dict[str, Any]:
        dropped, notes = dict(sorted(self.dropped.items())), list(map(printable, self.notes))
        return {**vars(self), "read": self.read, "dropped": dropped, "notes": notes}

    @classmethod
    def from_record(cls, record: dict[str, Any]) -> "Summary":
        fields = {key: value for key, value in record.items() if key not in ("read", "dropped")}
        return cls(**fields, dropped=Counter(record["dropped"]))

    def __str__(self) -> str:
        lines = [f"{self.stage}: read {self.read:,} {self.unit}, kept {self.kept:,}"]
        lines += [f"  dropped {n:,}: {reason}" for reason, n in self.dropped.most_common() if n]
        if removed := self.details.get("readings_removed"):
            lines.append(f"  removed {removed:,} readings (furigana); --brackets none keeps them")
        return "\n".join(lines + [f"  {note}" for note in self.notes])
