"""Where the knowledge base's word counts for more than detection's networks were fitted to expect. Set by hand."""

from math import log

import numpy as np

from linkwalk.mentions.network import Inputs
from linkwalk.mentions.proposals import Proposals
from linkwalk.store.extract.tables import Extract
from linkwalk.text.tokens import CASELESS
from linkwalk.types.arrays import Floats

FEW_PAGES, MANY_PAGES = 1_000, 30_000
OF_A_SHORT_LIST = 4.8  # log odds
OF_A_CASELESS_NAME = 8.0
LEAST_LINK_RATE = 0.02


def vouched(extract: Extract, spans: Proposals, features: Inputs) -> Floats:
    """Log odds to add for spans that are exactly a page's name.

    A short list has few names by chance, so a capitalised "Plant" is its own though the word is ordinary. And the
    networks have seen no script without capitals.
    """

    def feature(name: str) -> Floats:
        return features.values[:, features.names.index(name)]

    named = spans.exact & (feature("entity") + feature("redirect") + feature("listing") > 0)
    runs_on = sum(feature(f"cuts_run_{side}") * (1 - feature(f"{side}.and")) for side in ("before", "after"))
    alone = runs_on + feature("first.function") * feature("first.opens") == 0
    capitalised = (feature("first.high") * feature("tells_case") > 0) & (extract.holds != "terms")
    shortness = min(max(log(MANY_PAGES / extract.pages.size) / log(MANY_PAGES / FEW_PAGES), 0), 1)
    caseless = (spans.passage.words.tokens.shapes[spans.firsts] == CASELESS) & (
        np.diff(spans.offsets)[:, 0] > 1
    )
    caseless &= feature("link_rate") > log(LEAST_LINK_RATE) / 3
    odds = (alone & capitalised) * OF_A_SHORT_LIST * shortness + caseless * OF_A_CASELESS_NAME
    return np.asarray(named * odds, np.float32)
