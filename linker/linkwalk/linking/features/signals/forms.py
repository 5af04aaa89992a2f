"""In what form the mention has the name of a page: its endings, its order, its capitals and its signs."""

from math import log

import numpy as np

from linkwalk.linking.features.table import FeatureTable
from linkwalk.linking.spans.features import smallness
from linkwalk.models.network import Inputs, feature_kernel
from linkwalk.runtime.arrays import Array, Flags
from linkwalk.runtime.ragged import Ragged, places_in_runs, ranges
from linkwalk.text import writing
from linkwalk.text.likeness import Likeness, add_endings, likeness
from linkwalk.text.tokens import mixed


def forms(table: FeatureTable) -> Inputs:
    """Describe how the mention and the page that matched it differ in form."""
    kb, found, names = table.kb, table.candidates, table.batch.names
    is_declined = found.by("stemmed") & kb.about.language.declines_names
    is_extended = is_declined | found.by("typo")
    if len(rows := is_extended.nonzero()[0]):
        written = names.normalised[table.names[rows]].tolist()
        is_extended[rows] = add_endings(written, kb.pages.name(found.pages[rows]))
    writings = names.writings[table.names], kb.pages.written(found.pages)
    flags = (
        is_declined,
        is_extended,
        kb.entities.is_term(table.entities),
        table.batch.groups.lower_case[table.groups],
    )
    about = (
        smallness(kb),
        log(max(kb.pages.size / 10**4, 1)) / 5,
        kb.about.has_links,
        float(kb.about.in_capitals),
    )
    return _described(len(table), _of_terms(table), writings, flags, about)


def _of_terms(table: FeatureTable) -> Flags:
    """Return the rows of `Likeness`, and a row for whether a loose match has other digits. Names have none."""
    kb, pages, words = table.kb, table.candidates.pages, table.batch.names.words
    found = np.zeros((len(Likeness._fields) + 1, len(table)), np.bool_)
    if kb.about.holds.has_terms:
        rows = table["routes"]["stemmed"].nonzero()[0]
        phrases = ranges(words.firsts[table.names[rows]], words.sizes[table.names[rows]])
        found[:-1, rows] = likeness(words, phrases, kb.about.language.read(kb.pages.name(pages[rows])))
        own_digits = _digit_keys(Ragged(words.offsets, np.append(words.points, 0)))[table.names]
        found[-1] = (own_digits != _digit_keys(kb.pages.packed_name(pages))) & ~table.named
    return found


@feature_kernel
def _described(
    features: Array,
    of_terms: Flags,
    writings: tuple[Array, ...],
    flags: tuple[Flags, ...],
    about: tuple[float, ...],
) -> None:
    is_declined, is_extended, is_term, is_lower_case = flags
    small_list, large_list, has_links, in_capitals = about
    for row, own in enumerate(features):
        mention, page = writings[0][row], writings[1][row]
        own.inflected, own.derived, is_reordered, is_rephrased, own.other_number = of_terms[:, row]
        own.reordered = is_reordered and not is_rephrased and page & writing.COMMA == 0
        own.declined, own.extended = is_declined[row], is_extended[row]
        if page & writing.SYMBOL and mention & writing.SYMBOL:
            own.symbol_kept = 1 - in_capitals
        elif page & writing.SYMBOL:
            own.symbol_lost = 1 - in_capitals
        own.other_sign = (page ^ mention) & writing.SIGNS != 0
        own.term = is_term[row]
        own.name_in_lower_case = is_lower_case[row] and not is_term[row]
        own.small_list, own.large_list, own.linkless = small_list, large_list, not has_links


def _digit_keys(texts: Ragged) -> Array:
    """Return a key for the digits of each text, in their order."""
    digits = texts.where((texts.values >= ord("0")) & (texts.values <= ord("9")))
    return digits.totals(mixed(places_in_runs(digits.owners) << 8 | digits.values))
