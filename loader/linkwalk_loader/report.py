"""What an import passed over or an update changed, for its closing summary."""

from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self

SHOWN_BROKEN_LINES = 20
NAMED_UNUSED = 100_000


@dataclass
class Report:
    """Counts and remarks, which readers add to as they go."""

    skipped: Counter[str] = field(default_factory=Counter)
    broken: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    changes: Counter[str] = field(default_factory=Counter)  # what an update did to each count
    removed: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    unused: Counter[str] = field(default_factory=Counter)  # columns and predicates, and how often each came
    imports: list[str] = field(default_factory=list)  # the ontologies that one file includes
    language: str = ""  # if a source says which it is in
    holds: str = ""  # names, terms or places

    @classmethod
    def from_stored(cls, stored: dict[str, Any]) -> Self:
        """Return the report whose `vars` were written as JSON."""
        counted: dict[str, Any] = {name: Counter(stored[name]) for name in ("skipped", "changes", "unused")}
        return cls(**stored | counted)

    def skip(self, reason: str, count: int = 1) -> None:
        """Count things that were left out for one reason."""
        if count:
            self.skipped[reason] += count

    def leave_unused(self, what: str, count: int = 1) -> None:
        """Count the uses of a column or a predicate that is not read."""
        if what in self.unused or len(self.unused) < NAMED_UNUSED:
            self.unused[what] += count

    def broken_line(self, path: Path, line: int, cause: str) -> None:
        """Count a line that cannot be read, and keep the first few."""
        self.skip("broken lines")
        if len(self.broken) < SHOWN_BROKEN_LINES:
            self.broken.append(f"{path}:{line}: {cause}")

    def broken_page(self, path: Path, title: str, cause: str) -> None:
        """Count a page that cannot be parsed, and keep the first few."""
        self.skip("pages that cannot be parsed")
        if len(self.broken) < SHOWN_BROKEN_LINES:
            self.broken.append(f"{path}: the page {title[:200]!r}: {cause}")

    def include(self, other: "Report") -> None:
        """Add the report of another part of the import."""
        self.skipped += other.skipped
        self.broken = [*self.broken, *other.broken][:SHOWN_BROKEN_LINES]
        self.warnings += other.warnings
        self.notes += other.notes
        self.imports += other.imports
        for what, count in other.unused.items():
            self.leave_unused(what, count)
        self.language = self.language or other.language
