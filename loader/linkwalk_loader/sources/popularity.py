"""Reads a table's column of popularities, whichever marks it has for decimals and between thousands."""

import re
from collections.abc import Iterator
from pathlib import Path

from linkwalk.files import parquet, workbooks
from linkwalk_client.errors import InvalidInput
from linkwalk_loader.sources.facts import Fact, Role

MOST_POPULAR = 1e30
# A number, by its decimal mark. The other mark, an apostrophe or a space may part its thousands (or India's lakhs).
_NUMBERS = {
    decimal: re.compile(
        rf"(?=[{decimal}]?[0-9])(?P<whole>[0-9]*|[1-9][0-9]{{0,2}}([{other}'’\s])([0-9]{{2,3}}\2)*[0-9]{{3}})"
        rf"([{decimal}](?P<fraction>[0-9]*))?(?P<exponent>[eE][+-]?[0-9]+)?"
    )
    for decimal, other in (".,", ",.")
}


class Popularities:
    """Turns the cells of one column into facts.

    A cell such as "1.200" can be read in two ways, so it waits until the other cells have shown their decimal mark.
    """

    def __init__(self, path: Path) -> None:
        self._path = path
        self._marks: set[str] = set()
        self._has_whole_numbers = False
        self._waiting: list[tuple[str, str, int]] = []

    def of(self, key: str, cell: str, line: int) -> Iterator[Fact]:
        """Yield a cell's popularity, or hold it back until the rest of its column says how it is written."""
        readings = _readings(cell)
        values = set(readings.values())
        if not values:
            raise self._error(cell, line, f"is not a number from 0 to {MOST_POPULAR:g}; mend or clear it")
        if len(values) > 1:
            self._waiting.append((key, cell, line))
            return
        if len(readings) == 1:
            self._marks.update(readings)
        else:
            self._has_whole_numbers = True
        yield Role.POPULARITY, key, str(values.pop()), ""

    def rest(self) -> Iterator[Fact]:
        """Yield the cells that waited. With nothing to go by, a comma parts thousands."""
        is_typed = self._path.suffix.lower() in workbooks.SUFFIXES | parquet.SUFFIXES
        for key, cell, line in self._waiting:
            is_doubtful = not self._marks and "." in cell and self._has_whole_numbers and not is_typed
            if is_doubtful or len(self._marks) > 1:
                raise self._error(
                    cell,
                    line,
                    "may have decimals or thousands; remove the marks between thousands, "
                    "and give every number a decimal point",
                )
            yield Role.POPULARITY, key, str(_readings(cell)[next(iter(self._marks), ".")]), ""

    def _error(self, cell: str, line: int, fault: str) -> InvalidInput:
        return InvalidInput(f"{self._path}, line {line}: the popularity {cell[:40]!r} {fault}")


def _readings(cell: str) -> dict[str, float]:
    """Return the cell's value under each decimal mark that it can have."""
    values = {
        mark: float(
            f"{re.sub('[^0-9]', '', found['whole'])}.{found['fraction'] or 0}{found['exponent'] or ''}"
        )
        for mark, number in _NUMBERS.items()
        if (found := number.fullmatch(cell))
    }
    return {mark: value for mark, value in values.items() if value <= MOST_POPULAR}
