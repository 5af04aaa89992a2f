"""Tells from a column's values what kind it is, and writes each value in the one form in which it is compared."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from datetime import datetime
from functools import cache, partial
from random import Random
from typing import NamedTuple

from linkwalk.matching.differences import is_placeholder
from linkwalk.text.names import normalise

SAMPLED, MOST = 300, 0.8  # values that are looked at, and the share of them that must be of the kind
# A column with no more values is a category, as is one in which each comes `REPEATS` times on average.
FEW_VALUES = 12
REPEATS = 10


class Kind(NamedTuple):
    """What is usual for a kind of column. The numbers are set by hand, and a long list overrules `m`.

    `m` is how often two rows of one thing are EQUAL, CLOSE, ALIKE or DIFFERENT in it. `values` is how many it can have
    at least, however short the list. `shared` is how often relatives, or sister firms, have the same value.
    """

    name: str
    m: tuple[float, float, float, float]
    values: int
    shared: float
    moves: bool = False  # whether it changes, together with the others that do, when its owner moves


DATE = Kind("date", (0.94, 0.035, 0.015, 0.01), 5_000, 0.04)
NUMBER = Kind("number", (0.85, 0.06, 0.03, 0.06), 0, 0.3)
IDENTIFIER = Kind("identifier", (0.98, 0.01, 0.005, 0.005), 100_000, 0.02)
PHONE = Kind("phone number", (0.8, 0.03, 0.02, 0.15), 100_000, 0.7, moves=True)
EMAIL = Kind("e-mail address", (0.8, 0.03, 0.02, 0.15), 100_000, 0.1)
ADDRESS = Kind("address", (0.7, 0.08, 0.07, 0.15), 2_000, 0.9, moves=True)
PLACE = Kind("place", (0.96, 0.025, 0.01, 0.005), 0, 0.9, moves=True)
CATEGORY = Kind("category", (0.955, 0.025, 0.01, 0.01), 0, 0.6)
TEXT = Kind("free text", (0.955, 0.025, 0.01, 0.01), 0, 0.5)
TYPE = Kind("type", (0.88, 0.04, 0.05, 0.03), 0, 0.9)
DESCRIPTION = Kind("description", (0.1, 0.4, 0.35, 0.15), 0, 0.6)

Reader = Callable[[str], tuple[str, ...]]  # gives a value's forms, of which a missing value has none

_DATE_SHAPE = re.compile(r"(\d{1,4}|[a-z]{3,9})\W{1,2}(\d\d?|[a-z]{3,9})\W{1,2}\d{1,4}|\d{8}", re.IGNORECASE)
_TIME = re.compile(r"[T ]\d\d?:\d\d.*|(?<=\d)(st|nd|rd|th)\b")
_YEAR_FIRST = "%Y %m %d", "%d %b %Y", "%d %B %Y", "%b %d %Y", "%B %d %Y", "%d %b %y"
_DAY_FIRST, _MONTH_FIRST = ("%d %m %Y", "%d %m %y"), ("%m %d %Y", "%m %d %y")
# Databases write these dates where they have none.
_NO_DATES = frozenset({"00010101", "17530101", "18991230", "19000101", "19700101", "99991231"})
_NUMBER = re.compile(r"[-+]?[$€£]?(\d+|\d{1,3}(,\d{3})+)(\.\d+)?")
_PHONE = re.compile(r"(?=(\D*\d){7,15}\D*$)\+?[\d ()./-]+")
_SURELY_PHONE = re.compile(r"\+|\(|^0\d+[ -]\d|\d{3}\D\d{3}\D\d{4}$")
_EMAIL = re.compile(r"[^@\s]+@[^@\s]+\.\w+")
_STREET = re.compile(r"\d+\w?,? +\D*[^\W\d]{3}.*|\D*[^\W\d]{3}\.? \d{1,4}\w?(,.*)?")
_POSTCODE = re.compile(r"[a-z]{1,2}\d\w? ?\d[a-z]{2}|[a-z]\d[a-z] ?\d[a-z]\d|\d{5}-\d{4}", re.IGNORECASE)
_CODE = re.compile(r"(?=(\D*\d){4})(?!\d+00$)[A-Za-z\d][A-Za-z\d./-]{5,39}")
_FILLER = re.compile(
    r"(\d)\1{4,}|1234567(8|89|890)?|\\N|(none|no|noemail|na|null|unknown|test)@.*", re.IGNORECASE
)
# Values alone cannot tell a postcode from a number, nor a town from a trade.
_TITLED = {
    PHONE: re.compile(r".*\b(tele)?(phone|tel|fax|mobile|cell)\b.*"),
    PLACE: re.compile(r"(home |billing |shipping )?(city|town|suburb|county|state|province|region|country)"),
    ADDRESS: re.compile(r".*\b(address|street|zip|zipcode|post ?code|postal code)\b.*"),
}


def kind_of(title: str, counts: Counter[str]) -> tuple[Kind, Reader]:
    """Return the kind of a column, given how often it has each value, and the reader of its values."""
    present = [value for value in counts if _plain(value)]
    sample = Random(0).choices(present, [counts[value] for value in present], k=SAMPLED) if present else []

    def are(test: Callable[[str], object], share: float = MOST) -> bool:
        passed = sum(map(bool, map(cache(test), sample)))
        return bool(sample) and passed >= share * len(sample)

    if title in (TYPE.name, DESCRIPTION.name):
        return (TYPE if title == TYPE.name else DESCRIPTION), _spaced
    is_date = partial(_dates, _DAY_FIRST + _MONTH_FIRST)
    # Only half must parse, since some dates are mistyped.
    if are(lambda value: _DATE_SHAPE.fullmatch(_TIME.sub("", value))) and are(is_date, 0.5):
        return DATE, partial(_date_forms, _orders(present))
    if are(_EMAIL.fullmatch):
        return EMAIL, _plain
    is_titled_phone = _TITLED[PHONE].fullmatch(title)
    if are(_PHONE.fullmatch) and (is_titled_phone or are(_SURELY_PHONE.search)):
        return PHONE, _phone_forms
    if _TITLED[ADDRESS].fullmatch(title) or are(_POSTCODE.fullmatch):
        return ADDRESS, _plain
    if _TITLED[PLACE].fullmatch(title):
        return PLACE, _plain
    is_repeated = sum(map(counts.__getitem__, present)) >= REPEATS * len(present)
    if (
        are(_CODE.fullmatch)
        and not is_repeated
        and not are(lambda value: _NUMBER.fullmatch(value) and "." in value)
    ):
        return IDENTIFIER, _identifier_forms
    if len(present) > FEW_VALUES and are(_NUMBER.fullmatch):
        return NUMBER, _number_forms
    if len(present) > FEW_VALUES and not is_repeated and are(_STREET.fullmatch):
        return ADDRESS, _plain
    return (CATEGORY if is_repeated or len(present) <= FEW_VALUES else TEXT), _plain


def _spaced(value: str) -> tuple[str, ...]:
    """Return a normalised value, unless it stands for a missing one. "X" and "0" may be real categories."""
    name = normalise(value)
    stands_for_none = len(value) > 2 and is_placeholder(name) and name != "other"
    is_missing = stands_for_none or not any(map(str.isalnum, name))
    return (
        () if is_missing or _FILLER.fullmatch(value) or _FILLER.fullmatch(name.replace(" ", "")) else (name,)
    )


def _plain(value: str) -> tuple[str, ...]:
    return tuple(name.replace(" ", "") for name in _spaced(value))


def _identifier_forms(value: str) -> tuple[str, ...]:
    """Leading zeros do not count, since a spreadsheet drops them."""
    return tuple(name.lstrip("0") for name in _plain(value))


def _number_forms(value: str) -> tuple[str, ...]:
    return (repr(float(re.sub("[$€£,]", "", value))),) if _NUMBER.fullmatch(value) else _plain(value)


def _phone_forms(value: str) -> tuple[str, ...]:
    """Return the number within its country. One with no country code loses a leading 0, or the 1 of North America."""
    import phonenumbers

    with suppress(phonenumbers.NumberParseException):
        return (
            _plain(str(phonenumbers.parse(re.sub("^00", "+", value), "US").national_number))
            if _plain(value)
            else ()
        )
    return _plain(value)


def _dates(orders: Sequence[str], value: str) -> tuple[str, ...]:
    """Return each date that a value can be read as, in the form 20051231."""
    day = _TIME.sub("", value)
    if not _DATE_SHAPE.fullmatch(day):
        return ()
    with suppress(ValueError):
        date = datetime.fromisoformat(day)
        return () if day.isdigit() and not 1000 < date.year < 2200 else (f"{date.year:04}{date:%m%d}",)
    found = []
    for layout in (*_YEAR_FIRST, *orders):
        with suppress(ValueError):
            found.append(datetime.strptime(re.sub(r"\W+", " ", day), layout).strftime("%Y%m%d"))
    return tuple(dict.fromkeys(found))


def _orders(values: Sequence[str]) -> tuple[str, ...]:
    """Return the layouts of dates that end in their year. Unless the column shows one order alone, both are read."""
    parts = [found.groups() for value in values if (found := re.match(r"(\d\d?)\D(\d\d?)\D", value))]
    has_day_first, has_month_first = (any(int(pair[place]) > 12 for pair in parts) for place in (0, 1))
    if has_day_first == has_month_first:
        return _DAY_FIRST + _MONTH_FIRST
    return _DAY_FIRST if has_day_first else _MONTH_FIRST


def _date_forms(orders: Sequence[str], value: str) -> tuple[str, ...]:
    return tuple(form for form in _dates(orders, value) or _plain(value) if form not in _NO_DATES)
