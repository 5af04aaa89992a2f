"""What a document says around its mentions, as sets that cost the same to ask however long it is."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from linkwalk.candidates.slots import Slot
from linkwalk.text import english
from linkwalk.text.names import words
from linkwalk.types.documents import Mention

NEARBY_CHARACTERS = 120
OCCURRENCES = 3  # of a repeated name, whose surroundings are read


@dataclass(frozen=True)
class Surroundings:
    """`kinds` holds what the adjacent words suggest: Person, Place or Organisation."""

    nearby: frozenset[str]
    kinds: frozenset[str]


def content_words(text: str) -> set[str]:
    return set(words(text)) - english.FUNCTION_WORDS


class Context:
    def __init__(self, text: str, mentions: Sequence[Mention]) -> None:
        self._text, self._mentions = text, mentions
        passages = [words(text), *map(words, {mention.text for mention in mentions})]
        self.words = frozenset().union(*passages) - english.FUNCTION_WORDS
        self.pairs = frozenset(pair for passage in passages for pair in pairwise(passage))

    def around(self, slot: Slot) -> Surroundings:
        nearby: set[str] = set()
        kinds = set()
        own = slot.name.split()
        for place in slot.places[:OCCURRENCES]:
            before, after = self._sides(self._mentions[place])
            nearby.update(before, after)
            if before and before[-1] in english.PLACE_CUES:
                kinds.add("Place")
            if english.HONORIFICS.intersection(before[-1:] + own[:-1][:1]):
                kinds.add("Person")
            if english.LEGAL_FORMS.intersection(own[1:][-1:] + after[:1]):
                kinds.add("Organisation")
        return Surroundings(frozenset(nearby - english.FUNCTION_WORDS), frozenset(kinds))

    def _sides(self, mention: Mention) -> tuple[list[str], list[str]]:
        start = self._text.find(mention.text) if mention.start is None else mention.start
        if start < 0:
            return [], []
        end = start + len(mention.text)
        before, after = (
            self._text[max(start - NEARBY_CHARACTERS, 0) : start],
            self._text[end : end + NEARBY_CHARACTERS],
        )
        return words(before), words(after)
