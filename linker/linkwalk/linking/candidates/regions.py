"""Reads a place together with the region after it, as in "Paris, Texas", "Portland, ME" and "Birmingham, Ala."."""

import re

import numpy as np

from linkwalk.kb.base import KnowledgeBase
from linkwalk.linking.candidates.candidates import own_pages
from linkwalk.linking.candidates.queries import Queries
from linkwalk.runtime.arrays import Ints
from linkwalk.text.names import words

NAMESAKES = 100
POSTAL_LETTERS = 3


def towns_in_regions(kb: KnowledgeBase, queries: Queries) -> tuple[Ints, Ints]:
    """Return queries, and the pages that are titled with their name, a comma, and the region that follows them."""
    has_comma = np.fromiter((", " in text for text in queries.texts), np.bool_, len(queries.texts))
    asking = (has_comma | queries.qualifiers.astype(np.bool_)).nonzero()[0]
    if not len(asking):
        return asking, asking
    towns, _, own_regions = zip(*(text.partition(", ") for text in queries.texts[asking]), strict=True)
    regions = [
        inside or following for inside, following in zip(own_regions, queries.qualifiers[asking], strict=True)
    ]
    which, rows = kb.entities.by_head(kb.about.language.read(towns).name_keys, NAMESAKES)
    titles = zip(which.tolist(), kb.entities.label(rows), strict=True)
    kept = np.array([stands_for(regions[town], title.rpartition(",")[2]) for town, title in titles], np.bool_)
    return asking[which[kept]], own_pages(kb, rows[kept])


def stands_for(written: str, region: str) -> bool:
    """Return whether the text after a comma begins with a region's name, or with an abbreviation of it."""
    if written[:1].isascii() and region[:2].isascii() and written[:1].lower() != region.lstrip()[:1].lower():
        return False  # nearly all do, and this is quick
    parts, name = words(written), words(region)
    if not parts or not name:
        return False
    if parts[: len(name)] == name:
        return True
    short = written.split()[0]
    letters = "".join(words(short))
    is_postal = short.isupper() and len(letters) <= POSTAL_LETTERS
    if len(letters) < 2 or not (is_postal or "." in short):
        return False
    # Each word of the region must give its first letter, so "Va." is not West Virginia.
    rest = "[^ ]*? ?".join(map(re.escape, letters))
    fits = re.fullmatch(f"{rest}[^ ]*", " ".join(word for word in name if word != "of"))
    return fits is not None
