"""What a stage read, kept and dropped. Summaries hold no article text."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any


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

    def to_record(self) -> dict[str, Any]:
        return {**vars(self), "read": self.read, "dropped": dict(sorted(self.dropped.items()))}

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
