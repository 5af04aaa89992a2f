"""The tables of a batch's mentions and of their groups."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from linkwalk.linking.mentions.names import Names
from linkwalk.linking.mentions.nearness import Phrases, Placed, phrases_of
from linkwalk.linking.pieces import Piece
from linkwalk.linking.spans.spans import Spans
from linkwalk.runtime.arrays import Array, Flags, Floats, Ints
from linkwalk.runtime.compiled import kernel
from linkwalk.runtime.hashing import Index, index_of
from linkwalk.runtime.properties import cached_property
from linkwalk.runtime.ragged import Lists, Ragged, list_of, paired, places_in_runs
from linkwalk.text.language import FIRM, FUNCTION, HONORIFIC, marked
from linkwalk.text.passage import Passage

# A mention's role. The last two are linked only to help the others: a name nearby, or one from an earlier piece.
GIVEN, DETECTED, CONTEXT, REMEMBERED = range(4)
NONE = -1  # in a column of rows or of offsets
UNRULED, PINNED, IGNORED = range(3)
OCCURRENCES = 3  # of a repeated name, whose surroundings are read
TITULAR = FUNCTION | FIRM | HONORIFIC  # words that a name can lose and stay the same


class Mentions(NamedTuple):
    """A row for each mention, by piece and then by role. Offsets count in the piece.

    `sources` is a given mention's place in its piece, or a detected one's row among the spans. `types` and `uris` are
    what the caller has asked for, or None. Each column is contiguous, since kernels are compiled for each layout.
    """

    pieces: Ints
    roles: Ints
    sources: Ints
    starts: Ints
    ends: Ints
    weights: Floats  # how likely it is to be a mention at all
    texts: Array
    types: Array
    uris: Array


class Groups(NamedTuple):
    """A row for each group, by piece and then in the order of the text. A group's mentions are linked as one."""

    pieces: Ints
    firsts: Ints  # its first mention
    sizes: Ints
    names: Ints  # spelled out, where the document defines it
    written: Ints  # the name as it is written
    qualifiers: Array  # what follows after a comma, as in "Paris, Texas"
    sexes: Ints  # where a title such as "Mrs." says so
    generations: Ints  # the code of "Jr.", "Sr.", "II" or "III"
    # For a surname that several people in the text have, the key of the one who was last named.
    referents: Ints
    lower_case: Flags  # in a text that capitalises its names
    capitals: Flags  # in a text that is not all in capitals
    weights: Floats
    is_context: Flags
    lookups: Ints
    types: Array
    entities: Ints  # the one that the caller or a correction has fixed
    rules: Ints

    @property
    def fixed(self) -> Flags:
        """Whether each group's entity is settled."""
        return np.asarray(self.entities != NONE)


class Antecedents(NamedTuple):
    """The pairs of a short name and a fuller one.

    Group `short[i]` may stand for the fuller group `long[i]`, in the way `coreference.WAYS[ways[i]]`.
    """

    short: Ints
    long: Ints
    ways: Ints


_NO_ANTECEDENTS = Antecedents(*np.zeros((3, 0), np.int64))


@dataclass(frozen=True)
class Batch:
    """Some pieces of text with their tokens, mentions, names and groups. `group_of` has each mention's group.

    The rest is what features ask about them, as keys in which `paired` joins a piece or a group with a word.
    """

    pieces: Sequence[Piece]
    passage: Passage
    spans: Spans | None
    mentions: Mentions
    names: Names
    groups: Groups
    group_of: Ints
    antecedents: Antecedents = _NO_ANTECEDENTS

    def __len__(self) -> int:
        """Return the number of groups."""
        return len(self.groups.pieces)

    @cached_property
    def detected(self) -> Ints:
        """The mention of each span."""
        return np.flatnonzero(self.mentions.roles == DETECTED)

    @cached_property
    def group_starts(self) -> Ints:
        """The first group of each piece, and then the number of groups."""
        return self.groups.pieces.searchsorted(np.arange(len(self.pieces) + 1))

    @cached_property
    def written(self) -> Ragged:
        """The codes of each group's words."""
        words = self.names.written
        return words.by_text(words.codes).take(self.groups.names)

    @cached_property
    def distinctive(self) -> Ragged:
        """Each group's words, less those that a name can lose."""
        return self.written.where(~marked(self.written.values, TITULAR))

    @cached_property
    def name_keys(self) -> Ints:
        """The key of each group's normalised name."""
        return self.names.words.name_keys[self.groups.names]

    @cached_property
    def placed(self) -> Placed:
        """The groups, as kernels read them."""
        return Placed(
            self.groups.pieces, self.written.lists, Lists(self.occurrence_starts, self.occurrence_words)
        )

    @cached_property
    def piece_words(self) -> Index:
        """Each piece with each word of its text and of its mentions, and with each two that follow each other."""
        return index_of(_word_keys(self.passage.own_codes, self.passage.words.codes, self.placed))

    @cached_property
    def word_phrases(self) -> Phrases:
        """Each word of the texts as a phrase, whose key is its code."""
        firsts = np.arange(len(self.passage))
        return phrases_of(self.passage, self.passage.own_codes, firsts, firsts + 1)

    @cached_property
    def offsets(self) -> Ragged:
        """Where each group's mentions start, in rising order."""
        starts = np.maximum(self.mentions.starts, 0)
        order = np.lexsort((starts, self.group_of))
        return Ragged.grouped(self.group_of[order], starts[order], len(self))

    @cached_property
    def occurrences(self) -> Ints:
        """Rows of group, start and end, for a few mentions of each. One with no offsets is looked for in the text."""
        mentions = self.mentions
        rows = np.argsort(self.group_of, kind="stable")
        rows = rows[places_in_runs(self.group_of[rows]) < OCCURRENCES]
        starts, ends = mentions.starts[rows], mentions.ends[rows]
        for place in (starts == NONE).nonzero()[0].tolist():
            text = mentions.texts[rows[place]]
            piece = self.pieces[mentions.pieces[rows[place]]]
            starts[place] = piece.text.find(text, piece.context)
            ends[place] = starts[place] + len(text)
        lengths = self.passage.lengths[mentions.pieces[rows]]
        found = np.column_stack([self.group_of[rows], starts, np.minimum(ends, lengths)])
        return found[(starts >= 0) & (starts < lengths)]

    @cached_property
    def occurrence_words(self) -> Ints:
        """The first word and the stop of each occurrence."""
        offsets = self.passage.offsets[self.groups.pieces[self.occurrences[:, 0]], None]
        return self.passage.words.tokens.starts.searchsorted(self.occurrences[:, 1:] + offsets)

    @cached_property
    def occurrence_starts(self) -> Ints:
        """The first occurrence of each group, and then their number."""
        return self.occurrences[:, 0].searchsorted(np.arange(len(self) + 1))


@kernel
def _word_keys(own_codes: Ints, codes: Ints, placed: Placed) -> Ints:
    keys, count = np.empty(2 * (len(codes) + len(placed.words.values)), np.int64), 0
    for word in range(len(codes) - 1):
        keys[count], keys[count + 1] = own_codes[word], paired(own_codes[word], codes[word + 1])
        count += 2 * (own_codes[word] != 0)  # a boundary belongs to no text
    for group, piece in enumerate(placed.pieces):
        words = list_of(placed.words, group)
        for word, code in enumerate(words):
            keys[count] = paired(piece, code)
            count += 1
            if word:
                keys[count] = paired(paired(piece, words[word - 1]), code)
                count += 1
    return keys[:count]
