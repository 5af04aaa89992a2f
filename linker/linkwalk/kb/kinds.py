"""Learns which entities are terms, which running text writes in small letters, and which are proper names."""

from dataclasses import dataclass

import numpy as np

from linkwalk.kb import schema
from linkwalk.kb.columns import Layer
from linkwalk.kb.schema import Entities, Pages
from linkwalk.runtime.arrays import Flags, Ints
from linkwalk.runtime.ragged import Ragged
from linkwalk.text.casing import IN_LOWER, PART, WHOLE, Casing, english_casing
from linkwalk.text.language import FUNCTION, language_of, marked
from linkwalk.text.writing import CAPITALISED, IN_CAPITALS, SMALL_WORD, SYMBOL

# These shares only choose the model and how widely spans are proposed. Each model is also fitted on lists that lie
# on the other side of them.
FEWEST_NAMES = 30  # fewer of them in the descriptions say too little
TERMS_SHARE, DESCRIBED_SHARE = 0.6, 0.45
FEWEST_TERMS, SHORT_LIST_SHARE = 3, 0.8
MIXED_SHARE = 0.15  # of the entities, from which the lesser kind counts
ORDINARY = 2  # times as often in lower case as a name on its own
PLACES_SHARE = 0.9
GAZETTEER_SIZE = 1000  # a short list of places lacks the namesakes that a gazetteer's weights allow for
_NAMED_TYPES = "Person Organisation Work CreativeWork Film Movie Book Album Song Title".split()


@dataclass(frozen=True)
class KbKind:
    """What kinds of entity a knowledge base has, and which shipped `model` links against it."""

    name: str
    model: str
    has_names: bool = True
    has_terms: bool = False


NAMES = KbKind("names", "names")
PLACES = KbKind("places", "places")
TERMS = KbKind("terms", "terms", has_names=False, has_terms=True)
MIXED = KbKind("mixed", "terms", has_terms=True)
KB_KINDS = {kind.name: kind for kind in (NAMES, TERMS, MIXED, PLACES)}


def kind_of(layer: Layer, casing: Casing) -> KbKind:
    """Return what a knowledge base holds. An encyclopedia has everything, and its users look for names alone."""
    marks = layer["entities.marks"]
    if len(marks) >= GAZETTEER_SIZE and np.mean(marks & schema.PLACE > 0) > PLACES_SHARE:
        return PLACES
    if np.mean(_are_named(layer)) < MIXED_SHARE and _is_vocabulary(layer, casing):
        return TERMS
    if _is_encyclopedia(layer):
        return NAMES
    # Ordinary words may be a name as well as a term, as "Shell" and "General Motors" are. They are a sign of a term
    # only where there are several, and a type or the lack of small letters explains their capitals.
    is_explained = (np.diff(layer["entities.type_keys.starts"]) > 0) | (_writing(layer) & IN_CAPITALS > 0)
    is_phrase = (layer["entities.name_size"] > 1) & is_explained & (marks & schema.PLACE == 0)
    evident = are_terms(layer, MIXED) & (is_phrase | _in_small_letters(layer))
    return MIXED if np.mean(evident) >= MIXED_SHARE else NAMES


def are_terms(layer: Layer, holds: KbKind) -> Flags:
    """Return whether each entity is a term. Where there are both kinds, its label and its type decide."""
    if not (holds.has_names and holds.has_terms):
        return np.full(len(layer["entities.id"]), holds.has_terms)
    words = language_of("en").read(Entities(layer).label(np.arange(len(layer["entities.id"]))))
    counts = english_casing().of(words.tokens.hashes)
    is_ordinary = (counts[:, IN_LOWER] > ORDINARY * counts[:, WHOLE]) & ~marked(words.codes, FUNCTION)
    all_ordinary = words.by_text(words.codes).totals(~is_ordinary) == 0
    return np.asarray((_in_small_letters(layer) | all_ordinary) & ~_are_named(layer))


def _is_vocabulary(layer: Layer, casing: Casing) -> bool:
    """Return whether most labels are in small letters: past their first word, or else in running text."""
    count = len(layer["entities.id"])
    is_small = _in_small_letters(layer)
    is_distinctive = is_small | (layer["entities.name_size"] > 1)
    if (is_small | _are_glossed_symbols(layer)).sum() > max(TERMS_SHARE * is_distinctive.sum(), count / 4):
        return True
    for source in (casing, english_casing()):
        counts = source.of(layer["entities.keys"][:, 0])
        lower, higher = counts[:, IN_LOWER], counts[:, WHOLE] + counts[:, PART]
        if (seen := int((lower + higher > 0).sum())) >= FEWEST_NAMES:
            # Definitions often put the terms that they refer to in capitals, so a minority is enough.
            is_low = (2 * lower >= np.maximum(higher, 1)).sum() > DESCRIBED_SHARE * seen
            return bool(is_low and np.mean(_writing(layer) & IN_CAPITALS > 0) < TERMS_SHARE)
    # A short list shows little, so nearly all of its labels that show anything must be in lower case.
    shown = is_distinctive | (lower + higher > 0)
    low = int(np.where(is_distinctive, is_small, lower > ORDINARY * counts[:, WHOLE]).sum())
    return low >= max(FEWEST_TERMS, SHORT_LIST_SHARE * shown.sum(), count / 4)


def _is_encyclopedia(layer: Layer) -> bool:
    (uri,) = Entities(layer).uri(np.zeros(1, np.int64))
    is_known = "dbpedia.org/resource/" in uri or "wikidata.org/entity/" in uri
    return is_known or bool((layer["pages.kind"] == schema.LISTING).any())


def _in_small_letters(layer: Layer) -> Flags:
    """Return whether each label opens with a small letter, or has a small word and no capitalised one."""
    writing = _writing(layer)
    is_capitalised = (writing & CAPITALISED > 0) & (writing & SYMBOL == 0)
    return np.asarray(_opens_low(layer) | ((writing & SMALL_WORD > 0) & ~is_capitalised))


def _are_glossed_symbols(layer: Layer) -> Flags:
    """Return whether each label is a symbol that an alias in small letters spells out, as a gene's is."""
    behind = Ragged(layer["pages.entities.starts"], layer["pages.entities"])
    glossed = behind.take((layer["pages.written"] & SMALL_WORD).nonzero()[0]).values
    is_symbol = (_writing(layer) & SYMBOL > 0) & (layer["entities.name_size"] <= 2)
    return np.asarray(is_symbol & np.isin(layer["entities.id"], glossed))


def _are_named(layer: Layer) -> Flags:
    """Return whether each entity's type or legal form says that it has a proper name."""
    entities = Entities(layer)
    is_named = entities.of_type(np.arange(entities.size), _NAMED_TYPES)
    firms = layer["entities.firm_key"].nonzero()[0]
    is_named[firms] |= np.array([not label.endswith(" group") for label in entities.label(firms)], np.bool_)
    return is_named


def _opens_low(layer: Layer) -> Flags:
    letters = layer["entities.label"][layer["entities.label.starts"][:-1]]
    return np.asarray((letters >= ord("a")) & (letters <= ord("z")))


def _writing(layer: Layer) -> Ints:
    pages = Pages(layer)
    return np.asarray(pages.written(pages.rows_of(layer["entities.id"])))
