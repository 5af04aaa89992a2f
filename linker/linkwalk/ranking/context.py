"""What a document says, as sorted arrays that cost the same to ask however long it is."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from operator import attrgetter

import numpy as np

from linkwalk.candidates.slots import Slot
from linkwalk.ranking.coreference import Antecedents, antecedents
from linkwalk.ranking.meanings import read_meanings
from linkwalk.text.encoder import TextEncoder
from linkwalk.text.language import FIRM, FUNCTION, HONORIFIC, Words, marked
from linkwalk.text.passage import Passage
from linkwalk.types.arrays import Array, Floats, Ints
from linkwalk.types.documents import Mention
from linkwalk.types.ragged import Ragged, paired, slices

NEARBY_WORDS = 20
OCCURRENCES = 3  # of a repeated name, whose surroundings are read
TITULAR = FUNCTION | FIRM | HONORIFIC  # words that a name can lose and stay the same


@dataclass(frozen=True)
class Context:
    """A key that is `paired` joins a slot and a word."""

    passage: Passage
    mentions: Sequence[Mention]
    slots: Sequence[Slot]
    encoder: TextEncoder | None = None

    def column(self, name: str) -> Array:
        """A field of every slot."""
        return np.array(list(map(attrgetter(name), self.slots)))

    @cached_property
    def written(self) -> Words:
        return self.passage.words.language.read([slot.text for slot in self.slots])

    @cached_property
    def names(self) -> Words:
        return self.passage.words.language.read([slot.name for slot in self.slots])

    @cached_property
    def own(self) -> Ints:
        """Each slot's words, paired."""
        words = self.written.by_text(self.written.codes)
        return np.sort(paired(words.owners, words.values))

    @cached_property
    def telling(self) -> Ragged:
        words = self.written.by_text(self.written.codes)
        return words.where(~marked(words.values, TITULAR))

    @cached_property
    def words(self) -> Ints:
        """Those of the text and of the mentions."""
        return np.sort(np.append(self.passage.words.codes, self.written.codes))

    @cached_property
    def pairs(self) -> Ints:
        codes = np.append(self.passage.words.codes, self.written.codes)
        return np.sort(paired(codes[:-1], codes[1:]))

    @cached_property
    def occurrences(self) -> Ints:
        """Rows of slot, start and end. A mention with no offsets is looked for in the text."""
        found = [(0, 0, 0)]
        for number, slot in enumerate(self.slots):
            for mention in (self.mentions[place] for place in slot.places[:OCCURRENCES]):
                start = self.passage.text.find(mention.text) if mention.start is None else mention.start
                if 0 <= start < len(self.passage.text):
                    found.append((number, start, start + len(mention.text)))
        return np.array(found)[1:]

    @cached_property
    def spans(self) -> Ints:
        """The first word and the stop of each occurrence."""
        return self.passage.words.tokens.starts.searchsorted(self.occurrences[:, 1:])

    @cached_property
    def nearby(self) -> Ints:
        """The words round each slot, paired."""
        firsts = np.maximum(self.spans[:, 0] - NEARBY_WORDS, 0)
        stops = np.minimum(self.spans[:, 1] + NEARBY_WORDS, len(self.passage))
        words = slices(self.passage.words.codes, firsts, stops - firsts)
        return np.sort(paired(self.occurrences[words.owners, 0], words.values))

    @cached_property
    def antecedents(self) -> Antecedents:
        return antecedents(self.slots, self.passage.words.language)

    @cached_property
    def voices(self) -> Floats:
        return np.asarray(self.column("voice"), np.float32)

    @cached_property
    def meanings(self) -> Floats | None:
        """For each slot, the encoder's reading of the mention, of its surroundings, and of the whole text."""
        names = [slot.text for slot in self.slots]
        return (
            read_meanings(self.encoder, self.passage.text, names, self.occurrences) if self.encoder else None
        )
