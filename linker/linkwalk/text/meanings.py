"""Reads a document with the text encoder."""

from collections.abc import Sequence

import numpy as np

from linkwalk.runtime.arrays import Floats, Ints
from linkwalk.text.encoder import TextEncoder, unit

NEIGHBOURS = 12  # tokens on each side of a mention
MOST_CHARACTERS = 20_000  # of a longer text, only what surrounds the mentions is read
SURROUNDING_CHARACTERS = 100


def read_meanings(encoder: TextEncoder, text: str, names: Sequence[str], occurrences: Ints) -> Floats:
    """Three unit vectors for each name: of its own tokens, of those round them, and of the whole text.

    `occurrences` has rows of name, start and end. Names that are not in the text are read as a list after it.
    """
    if len(text) > MOST_CHARACTERS:
        text, occurrences = _excerpts(text, occurrences[np.unique(occurrences[:, 0], return_index=True)[1]])
    rows = occurrences.tolist()
    for number in sorted(set(range(len(names))).difference(occurrences[:, 0].tolist())):
        rows.append([number, len(text) + 2, len(text) + 2 + len(names[number])])
        text += f", {names[number]}"
    ends, tokens = encoder.read(text)
    running = np.zeros((len(tokens) + 1, tokens.shape[1]), np.float32)
    tokens.cumsum(axis=0, out=running[1:])
    owners = np.array(rows)[:, 0]
    (firsts, stops) = ends.searchsorted(np.array(rows)[:, 1:].T, "right")
    inside = running[stops] - running[firsts]
    around = (
        running[np.minimum(stops + NEIGHBOURS, len(tokens))] - running[np.maximum(firsts - NEIGHBOURS, 0)]
    )
    found = np.zeros((3, len(names), tokens.shape[1]), np.float32)
    np.add.at(found[0], owners, inside)
    np.add.at(found[1], owners, around - inside)
    found[2] = running[-1]
    return np.stack([unit(part) for part in found], axis=1)


def _excerpts(text: str, occurrences: Ints) -> tuple[str, Ints]:
    kept = np.zeros(len(text) + 1, np.bool_)
    for _, start, end in occurrences.tolist():
        kept[max(start - SURROUNDING_CHARACTERS, 0) : end + SURROUNDING_CHARACTERS] = True
    moved = occurrences.copy()
    moved[:, 1:] = np.append(0, kept.cumsum())[occurrences[:, 1:].clip(max=len(text))]
    return "".join([text[place] for place in kept[:-1].nonzero()[0].tolist()]), moved
