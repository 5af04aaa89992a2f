"""Finds the longer names that a short one may stand for: a surname, a first name or an acronym."""

from collections.abc import Mapping
from itertools import chain

import numpy as np

from linkwalk.linking.mentions.names import Names, column_of
from linkwalk.linking.mentions.tables import IGNORED, Antecedents, Batch
from linkwalk.linking.spans.detection import LIKELY
from linkwalk.runtime.arrays import Ints
from linkwalk.runtime.ragged import Ragged, best_of, paired, rows_with
from linkwalk.text import english
from linkwalk.text.word_lists import FUNCTION_WORDS, GENERATIONS, HONORIFICS

WAYS = ("same", "surname", "last_words", "first_words", "acronym")
SAME, SURNAME, LAST_WORDS, FIRST_WORDS, ACRONYM = range(len(WAYS))
NEAREST = 3


def antecedents(batch: Batch) -> Antecedents:
    """Return for each short name the nearest few fuller ones of its piece."""
    groups, names = batch.groups, batch.names
    untitled = column_of(map(_untitled, map(names.language.undeclined, names.normalised)))
    # A name is looked for as it is, then as the plural or the possessive of one, and last with no title or ending.
    variants = [names.normalised, column_of(name.removesuffix("s") for name in names.normalised), untitled]
    numbers = {form: number for number, form in enumerate(dict.fromkeys(chain(*variants)))}
    long, forms, ways = _offered(batch, numbers)
    if not len(long):
        return Antecedents(long, long, long)
    asking = (~groups.fixed & ~groups.lower_case & (groups.rules != IGNORED)).nonzero()[0]
    asked = np.array([list(map(numbers.__getitem__, variant)) for variant in variants], np.int64)
    keys = paired(groups.pieces[asking], asked[:, groups.names[asking]])
    found = rows_with(paired(groups.pieces[long], forms), keys.ravel())
    first_found = (found.sizes.reshape(keys.shape) > 0).argmax(axis=0)
    found = found.take(first_found * len(asking) + np.arange(len(asking)))
    short, long, ways = asking[found.owners], long[found.values], ways[found.values]

    # "Ada Quill" is fuller than "Professor Quill".
    lengths = np.fromiter(map(len, untitled), np.int64, len(names)) << 20 | names.letters
    fullness = groups.fixed.astype(np.int64) << 40 | lengths[groups.names]
    may_be_acronym = names.is_lower | names.are(lambda text: text[:2].isupper())
    fits = (fullness[long] > fullness[short]) & ((ways != ACRONYM) | may_be_acronym[groups.names[short]])
    short, long, ways = short[fits], long[fits], ways[fits]
    is_referent = batch.name_keys[long] == groups.referents[short]
    nearest = best_of(short, is_referent * len(batch) - abs(long - short), NEAREST)
    return Antecedents(short[nearest], long[nearest], ways[nearest])


def _offered(batch: Batch, wanted: Mapping[str, int]) -> tuple[Ints, Ints, Ints]:
    """Return groups, each with the number of a `wanted` form that it may be shortened to, and the way."""
    groups, names = batch.groups, batch.names
    # A qualifier in brackets sets a name apart from its bare namesake, and is no fuller form of that.
    is_qualified = names.are(lambda text: text.endswith(")"))[groups.names]
    is_full = (groups.fixed | names.is_several[groups.names]) & ~is_qualified & (groups.rules != IGNORED)
    full = (is_full & (groups.weights >= LIKELY)).nonzero()[0]
    listed = [
        (row, wanted[form], way)
        for row in sorted(set(groups.names[full].tolist()))
        for form, way in _short_forms(names, row).items()
        if form in wanted
    ]
    if not listed:
        return full[:0], full[:0], full[:0]
    rows, forms, ways = np.array(listed, np.int64).reshape(-1, 3).T
    own = Ragged.grouped(rows, np.arange(len(rows)), len(names)).take(groups.names[full])
    long, forms, ways = full[own.owners], forms[own.values], ways[own.values]
    is_shortened = (names.bare != names.normalised)[groups.names[long]]
    kept = np.where(ways == SAME, is_shortened | groups.fixed[long], ~groups.lower_case[long])
    return long[kept], forms[kept], ways[kept]


def _short_forms(names: Names, row: int) -> dict[str, int]:
    name, bare = map(names.language.undeclined, (names.normalised[row], names.bare[row]))
    has_comma = "," in names.texts[row]
    parts = bare.split()
    forms = {bare: SAME}
    if len(parts) < 2:
        return forms
    forms[english.initials(bare)] = ACRONYM
    if name != bare:
        forms[english.initials(name)] = ACRONYM
    # "America" is not short for "Bank of America", nor "Ohio" for "Utica, Ohio".
    has_last_words = FUNCTION_WORDS.isdisjoint(parts) and not has_comma
    for size in range(1, min(len(parts), 4)):
        forms[" ".join(parts[:size])] = FIRST_WORDS
        if has_last_words:
            forms[" ".join(parts[-size:])] = LAST_WORDS
    if names.is_personal[row] and not has_comma:
        forms[next((part for part in reversed(parts) if part not in GENERATIONS), parts[0])] = SURNAME
    return forms


def _untitled(name: str) -> str:
    title, _, rest = name.partition(" ")
    return rest if title in HONORIFICS else name
