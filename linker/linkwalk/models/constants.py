"""The numbers that act on a model's outputs and are set by hand. A model's file holds each with its reason."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from typing import Any, Self


def _set_to(value: float, reason: str) -> float:
    return field(default=value, metadata={"reason": reason})


@dataclass(frozen=True)
class Constants:
    """The numbers of a model that are set by hand. Each is a share from 0 to 1."""

    worth_linking: float = _set_to(
        0.12, "A span that is less likely to be a mention is not linked, to save time."
    )
    sought: float = _set_to(
        0.3, "A span that is less likely is looked up by its exact name alone, to save time."
    )
    overruled: float = _set_to(
        0.3, "A span that overlaps a likelier one has this share of its say about other names."
    )

    def stored(self) -> dict[str, Any]:
        """Return each value with its reason."""
        return {
            constant.name: {"value": getattr(self, constant.name), **constant.metadata}
            for constant in fields(self)
        }

    @classmethod
    def from_stored(cls, stored: Mapping[str, Any]) -> Self:
        """Read what `stored` wrote. Raise ValueError for a value that is no share."""
        values = {name: float(entry["value"]) for name, entry in stored.items()}
        if not all(0 <= value <= 1 for value in values.values()):
            raise ValueError("a constant is not between 0 and 1")
        return cls(**values)
