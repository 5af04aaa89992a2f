"""What is looked up. Groups that ask the same, in any documents of a batch, share one query."""

from typing import NamedTuple, cast

from linkwalk.kb.base import KnowledgeBase
from linkwalk.linking.mentions.tables import Batch
from linkwalk.runtime.arrays import Array, Flags, Ints
from linkwalk.runtime.ragged import distinct, numbered, paired
from linkwalk.text.writing import SIGNS


class Queries(NamedTuple):
    """A row for each query. `texts`, `names` and `bare` are the columns of `Names`."""

    texts: Array
    names: Array
    bare: Array
    written: Array  # it differs from the text where that spells an abbreviation out
    qualifiers: Array
    signs: Ints
    lookups: Ints
    is_short: Flags  # it is one word, which may stand for a longer name

    def take(self, rows: Array | slice) -> "Queries":
        """Return some of the queries."""
        return Queries(*(cast(Array, column)[rows] for column in self))


def queries_of(kb: KnowledgeBase, batch: Batch, asking: Ints) -> tuple[Queries, Ints]:
    """Return the distinct queries of some groups, and each of those groups' query."""
    groups, names = batch.groups, batch.names
    is_word = names.are(lambda bare: " " not in bare, names.bare)
    is_short = is_word[groups.names] & ~groups.lower_case & kb.about.holds.has_names
    keys = groups.names
    for column in (groups.written, distinct(groups.qualifiers.tolist())[1], groups.lookups, is_short):
        keys = paired(keys, column)
    firsts, numbers = numbered(keys[asking])
    chosen = asking[firsts]
    rows = groups.names[chosen]
    queries = Queries(
        names.texts[rows],
        names.normalised[rows],
        names.bare[rows],
        names.texts[groups.written[chosen]],
        groups.qualifiers[chosen],
        names.writings[rows] & SIGNS,
        groups.lookups[chosen],
        is_short[chosen],
    )
    return queries, numbers
