"""In what form the mention has the name of a page: its endings, its order, its capitals and its signs."""

import numpy as np

from linkwalk.linking.features.table import Features, FeatureTable
from linkwalk.linking.spans.features import smallness
from linkwalk.runtime.arrays import Array
from linkwalk.runtime.ragged import Ragged, places_in_runs, ranges
from linkwalk.text import writing
from linkwalk.text.likeness import Likeness, endings, likeness
from linkwalk.text.tokens import mixed


def forms(table: FeatureTable) -> Features:
    """Describe how the mention and the page that matched it differ in form."""
    kb, found, names = table.kb, table.candidates, table.batch.names
    like = np.zeros((len(Likeness._fields), len(table)), np.bool_)
    other_number = np.zeros(len(table), np.bool_)
    if kb.about.holds.has_terms:
        rows = table["stemmed"].nonzero()[0]
        phrases = ranges(
            names.words.firsts[table.names[rows]], np.diff(names.words.firsts)[table.names[rows]]
        )
        like[:, rows] = likeness(
            names.words, phrases, kb.about.language.read(kb.pages.name(found.pages[rows]))
        )
        own_letters = Ragged(names.words.offsets, np.append(names.words.points, 0))
        other_number = _digit_keys(own_letters)[table.names] != _digit_keys(kb.pages.packed_name(found.pages))
    inflected, derived, reordered, rephrased = like
    is_declined = found.by("stemmed") & kb.about.language.declines_names
    is_extended = is_declined | found.by("typo")
    written = names.normalised[table.names[is_extended]].tolist()
    is_extended[is_extended] = endings(written, kb.pages.name(found.pages[is_extended]))[0]
    page, own = kb.pages.written(found.pages), names.writings[table.names]
    is_term, is_small = kb.entities.is_term(table.entities), table.batch.groups.lower_case[table.groups]
    is_symbol = (page & writing.SYMBOL > 0) * (1 - kb.about.in_capitals)
    return {
        "inflected": inflected,
        "derived": derived,
        "declined": is_declined,
        "extended": is_extended,
        "reordered": reordered & ~rephrased & (page & writing.COMMA == 0),
        "symbol_kept": is_symbol * (own & writing.SYMBOL > 0),
        "symbol_lost": is_symbol * (own & writing.SYMBOL == 0),
        "other_sign": (page ^ own) & writing.SIGNS > 0,
        "other_number": other_number & ~table.named,
        "term": is_term,
        "name_in_lower_case": ~is_term & is_small,
        "small_list": smallness(kb),
        "large_list": np.log(max(kb.pages.size / 10**4, 1)) / 5,
        "linkless": not kb.about.has_links,
    }


def _digit_keys(texts: Ragged) -> Array:
    """Return a key for the digits of each text, in their order."""
    digits = texts.where((texts.values >= ord("0")) & (texts.values <= ord("9")))
    return digits.totals(mixed(places_in_runs(digits.owners) << 8 | digits.values))
