"""Learns from a list which words tell its names apart, as "Norte" and "Sur" do, in whatever language it is."""

from typing import NamedTuple

import numpy as np

from linkwalk.matching.features import WORD_DIFFERENCES
from linkwalk.matching.spellings import KEY, Spellings
from linkwalk.runtime.arrays import Floats, Ints, ShortInts
from linkwalk.runtime.ragged import Ragged, among, run_starts
from linkwalk.text.tokens import mixed


class Contrasts(NamedTuple):
    """For each word, the share of its uses in which it alone parts a name from another entity's."""

    keys: ShortInts  # sorted, as `differences` has them, and closed by one that no word exceeds
    shares: Floats

    def of(self, differences: ShortInts) -> Floats:
        """Return for each pair the highest share of a word that the query alone has, and of one that the name has."""
        keys = abs(differences[:, :WORD_DIFFERENCES])
        places = self.keys.searchsorted(keys)
        shares = self.shares[places] * (self.keys[places] == keys)
        return np.asarray(shares.reshape(len(keys), 2, WORD_DIFFERENCES // 2).max(axis=2).T)


def contrasts_of(names: Spellings, owners: Ints) -> Contrasts:
    """Count the uses of each word whose frame, which is the rest of its name, is another's frame or whole name."""
    words = Ragged(names.word_offsets, names.words[:, KEY] | 1)
    hashes = mixed(words.values.astype(np.int64))
    wholes = words.totals(hashes)
    frames = wholes[words.owners] - hashes
    # A whole name stands as a frame with no word in it.
    frames = np.append(frames, wholes)
    fillers = np.append(words.values, np.zeros(len(wholes), np.int32))
    order = np.argsort(frames)
    starts = run_starts(frames[order])
    holders = np.append(owners[words.owners], owners)[order]
    is_parted = np.ones(len(starts), np.bool_)
    for values in (fillers[order], holders) if len(order) else ():
        is_parted &= np.minimum.reduceat(values, starts) < np.maximum.reduceat(values, starts)
    parts = among(frames, frames[order[starts[is_parted]]]) & (frames != 0)
    keys, places, uses = np.unique(words.values, return_inverse=True, return_counts=True)
    shares = np.bincount(places, parts[: len(places)], len(keys)) / (uses + 1)
    return Contrasts(np.append(keys, np.int32(0x7FFFFFFF)), np.append(shares, 0).astype(np.float32))
