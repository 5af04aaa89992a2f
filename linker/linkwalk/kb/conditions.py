"""Applies `Options.where`: a view of a knowledge base that has only the entities whose cells fit."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cached_property, lru_cache
from weakref import WeakKeyDictionary

import numpy as np

from linkwalk.files.table import title_of
from linkwalk.kb.base import KnowledgeBase
from linkwalk.kb.cells import BETWEEN_CELLS, public_cells
from linkwalk.kb.schema import Entities, Pages
from linkwalk.runtime.arrays import Doubles, Flags
from linkwalk.runtime.ragged import distinct
from linkwalk_client.errors import InvalidInput

RANGE = ".."
MOST_RANGES = 20
REMEMBERED = 32  # views of each knowledge base
_NUMBER = re.compile(r"[-+]?(\d+|\d{1,3}(,\d{3})+|(?=\.\d))(\.\d+)?(e[-+]?\d+)?")
_YEAR_FIRST = re.compile(r"(\d{4})[-/](\d\d?)(?:[-/](\d\d?)(?:[t ].*)?)?")
_DAY_FIRST = re.compile(r"(\d\d?)\.(\d\d?)\.(\d{4})")
_YEAR_LAST = re.compile(r"(?:\d\d?[-/ ]\w+[-/ ,]+|[^\W\d]+\.? (?:\d\d?,? )?)(\d{4})")

_Conditions = tuple[tuple[str, tuple[str, ...]], ...]
_Point = tuple[float, ...]  # a number, or a date's year, month and day as far as they are known


class BadCondition(InvalidInput):
    """`where` cannot be applied, whatever the document."""


def keeping_to(kb: KnowledgeBase, where: Mapping[str, Sequence[str]]) -> KnowledgeBase:
    """Return the knowledge base with only the entities that have, in each column, one of the wanted values."""
    if not where:
        return kb
    conditions = tuple(
        sorted((title_of(title), tuple(map(_folded, wanted))) for title, wanted in where.items())
    )
    for title, _ in conditions:
        if title not in kb.about.columns:
            known = f"its columns are {', '.join(kb.about.columns)}" if kb.about.columns else "it has none"
            raise BadCondition(f"where: {kb.about.name!r} has no column {title[:80]!r}; {known}")
    if sum(bool(_bounds(value)) for _, wanted in conditions for value in wanted) > MOST_RANGES:
        raise BadCondition(f"where: has over {MOST_RANGES} ranges")
    if kb.entities not in _indexes:
        _indexes[kb.entities] = _CellIndex(kb.pages, kb.entities)
    return kb.with_tables(*_indexes[kb.entities].views(conditions))


def keeping_only(kb: KnowledgeBase, uris: Sequence[str]) -> KnowledgeBase:
    """Return the knowledge base with only some entities."""
    kept = np.zeros(kb.entities.all_count + 1, np.bool_)  # the last is for the URIs that it lacks
    kept[kb.entities_at(uris)] = True
    return kb.with_tables(*_only(kb.pages, kb.entities, kept[:-1]))


def _only(pages: Pages, entities: Entities, kept: Flags) -> tuple[Pages, Entities]:
    behind = pages.entities(np.arange(pages.all_count))
    has_kept_entity = behind.totals(np.append(kept, False)[entities.rows_of(behind.values)]) > 0
    return pages.only(has_kept_entity), entities.only(kept)


class _Column:
    """The filled cells of one column: each one's row, and the number of its value."""

    def __init__(self, cells: Sequence[tuple[int, str]], count: int) -> None:
        self._count = count
        self._rows = np.array([row for row, _ in cells], np.int64)
        values, self._numbers = distinct([value for _, value in cells])
        self._values = {value: number for number, value in enumerate(values)}

    def fitting(self, wanted: Sequence[str]) -> tuple[Flags, Flags]:
        """Return which entities have any of the wanted values, and for which of those that cannot be told."""
        is_sure, is_possible = np.zeros((2, len(self._values)), np.bool_)
        for value in wanted:
            if bounds := _bounds(value):
                points, is_vague = self._points
                low, high = (_compared(points, end) for end in bounds)
                is_within = ~np.isnan(points[:, 0]) & (low >= 0) & (high <= 0)
                is_close = (low == 0) & (len(bounds[0]) > 1) | (high == 0) & (len(bounds[1]) > 1)
                is_possible |= is_within
                is_sure |= is_within & ~(is_vague & is_close)
            elif value in self._values:
                is_sure[self._values[value]] = True
        fits = self._having(is_sure)
        if "" in wanted:
            fits |= ~self._having(np.ones(len(self._values), np.bool_))
        is_doubtful = self._having(is_possible) & ~fits
        return fits | is_doubtful, is_doubtful

    def _having(self, values: Flags) -> Flags:
        return np.bincount(self._rows[values[self._numbers]], minlength=self._count) > 0

    @cached_property
    def _points(self) -> tuple[Doubles, Flags]:
        """Each value's point, with NaN for what is unknown, and whether it is a date whose day cannot be told."""
        points = np.array([(*_point(value), *[np.nan] * 3)[:3] for value in self._values]).reshape(-1, 3)
        return points, np.fromiter(map(_YEAR_LAST.fullmatch, self._values), np.bool_)


class _CellIndex:
    """The public columns of one state of a knowledge base, and its latest views."""

    def __init__(self, pages: Pages, entities: Entities) -> None:
        self._pages, self._entities = pages.only(None), entities.only(None)  # so that the originals can go
        rows = entities.all_rows()
        cells: defaultdict[str, list[tuple[int, str]]] = defaultdict(list)
        for row, attributes in zip(rows.tolist(), entities.attributes(rows), strict=True):
            for cell in public_cells(attributes.split(BETWEEN_CELLS)) if attributes else ():
                cells[cell.title] += [(row, _folded(value)) for value in {cell.value, *cell.value.split("|")}]
        self._columns = {title: _Column(own, entities.all_count) for title, own in cells.items()}
        self.views = lru_cache(REMEMBERED)(self._views)

    def _views(self, conditions: _Conditions) -> tuple[Pages, Entities]:
        empty = _Column([], self._entities.all_count)
        found = [self._columns.get(title, empty).fitting(wanted) for title, wanted in conditions]
        kept = np.logical_and.reduce([fits for fits, _ in found])
        for (title, _), (_, is_doubtful) in zip(conditions, found, strict=True):
            if (kept & is_doubtful).any():
                raise BadCondition(
                    f"where: {title!r} has a date whose day cannot be told; give whole years, "
                    "or import dates as 2005-12-31"
                )
        return _only(self._pages, self._entities, kept)


_indexes: WeakKeyDictionary[Entities, _CellIndex] = WeakKeyDictionary()


def _folded(value: str) -> str:
    return " ".join(value.split()).casefold()


def _bounds(wanted: str) -> tuple[_Point, _Point] | None:
    """Return the ends of a range, of which an open one is empty, or None for a plain value."""
    low, is_range, high = (part.strip() for part in wanted.partition(RANGE))
    if not is_range or not (low[-1:] + high[-1:]).isdigit():
        return None
    for end in filter(None, (low, high)):
        if not _NUMBER.fullmatch(end) and not _YEAR_FIRST.fullmatch(end):
            raise BadCondition(f"where: {end[:80]!r} is no number, and no date such as 2005-12-31")
    return _point(low), _point(high)


def _point(value: str) -> _Point:
    if value and _NUMBER.fullmatch(value):
        return (float(value.replace(",", "")),)
    if date := _YEAR_FIRST.fullmatch(value):
        return tuple(map(int, filter(None, date.groups())))
    if date := _DAY_FIRST.fullmatch(value):
        return tuple(map(int, reversed(date.groups())))
    return (int(date[1]),) if (date := _YEAR_LAST.fullmatch(value)) else ()


def _compared(points: Doubles, end: _Point) -> Doubles:
    """Return the sign of each point less an end, as far as both are known. So "..2005" takes in all of 2005."""
    signs = np.zeros(len(points))
    for place, part in enumerate(end):
        signs = np.where(signs == 0, np.nan_to_num(np.sign(points[:, place] - part)), signs)
    return signs
