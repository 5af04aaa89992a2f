"""The signals of the local score. Each is absent or about 0 to 1, and absent where the graph lacks its data."""

from itertools import pairwise
from math import log, log1p

from linkwalk import english
from linkwalk.candidates.finder import Found
from linkwalk.candidates.slots import Slot
from linkwalk.names import normalise, words
from linkwalk.ranking.contest import Features
from linkwalk.ranking.context import Context, Surroundings, content_words
from linkwalk.store.snapshot import Details

KINDS = frozenset({"Person", "Place", "Organisation"})
EXACT_ROUTES = frozenset({"title", "redirect", "listed"})


class Scorer:
    """Describes the candidates of one slot."""

    def __init__(self, slot: Slot, context: Context) -> None:
        self._context = context
        self._surroundings: Surroundings = context.around(slot)
        self._text = " ".join(slot.mention.text.split())
        self._name = slot.name
        self._bare = english.bare(slot.name)
        self._words = set(words(self._text))
        self._telling = set(self._bare.split()) - english.FUNCTION_WORDS or {slot.name}
        self._is_acronym = self._text.isupper() and " " not in slot.name and len(slot.name) <= 6
        self._is_lower = self._text.islower()

    def first_look(self, found: Found) -> Features:
        """What the candidate finder's result alone shows."""
        return self._of_name(found) | self._of_prior(found) | self._of_title(found)

    def second_look(self, found: Found, details: Details) -> Features:
        """What the abstract and the types show. They are fetched only for the shortlist."""
        features: Features = {}
        if details.abstract:
            described = content_words(details.abstract)
            others = described - self._words
            features["has_abstract"] = 1
            features["abstract_in_text"] = len(others & self._context.words) / (len(others) + 10) * 4
            features["abstract_nearby"] = len(others & self._surroundings.nearby) / (len(others) + 10) * 4
        if kinds := KINDS.intersection(details.types or ()):
            if self._surroundings.kinds:
                features["type_fits" if kinds & self._surroundings.kinds else "type_clashes"] = 1
            if self._is_lower:
                features["lower_case_named"] = 1
        return features

    def _of_name(self, found: Found) -> Features:
        features: Features = {"similarity": found.similarity}
        for route in found.routes:
            features[route] = 1
        if EXACT_ROUTES.intersection(found.routes):
            features["exact"] = 1
        if "title" in found.routes and found.label.endswith(")"):
            features["qualified_title"] = features.pop("title")
        if found.label[1:] == self._text[1:]:
            features["same_spelling"] = 1
        if not found.routes:
            features["missing_words"] = len(self._telling.difference(found.matched.split())) / len(self._telling)
        if self._is_acronym and self._name in (english.initials(found.name), english.initials(english.bare(found.name))):
            features["initials"] = 1
        if found.name != self._name:
            if "," in found.label and normalise(found.label.partition(",")[0]) == self._name:
                features["before_comma"] = 1
            elif found.name.endswith(f" {self._bare}"):
                features["ends_title"] = 1
            elif english.bare(found.name) == self._bare:
                features["same_bare"] = 1
            elif found.name.startswith(f"{self._bare} "):
                features["starts_title"] = 1
        if self._is_lower and not found.label[1:].islower():
            features["lower_case_named"] = 1
        return features

    def _of_prior(self, found: Found) -> Features:
        rank = log(max(found.pagerank, 0.15) / 0.15) / 5
        features: Features = {"pagerank": rank, "pagerank_squared": rank * rank}
        if found.routes:
            features["pagerank_named"] = rank
        if found.anchor_count:
            features["anchor_share"] = found.anchor_share
            features["anchor_count"] = log1p(found.anchor_count) / 5
        return features

    def _of_title(self, found: Found) -> Features:
        """Whether the document has the words that the title adds to the mention."""
        title = words(found.label)
        extra = set(title) - self._words - english.FUNCTION_WORDS
        if not extra:
            return {}
        features: Features = {
            "extra_words": min(len(extra), 4) / 4,
            "title_in_text": len(extra & self._context.words) / len(extra),
            "title_nearby": len(extra & self._surroundings.nearby) / len(extra),
        }
        if len(title) > 1 and self._context.pairs.issuperset(pairwise(title)) and not self._words.isdisjoint(title):
            features["title_spelled_out"] = 1
        if any(word.isdigit() and word not in self._context.words for word in extra):
            features["unseen_number"] = 1
        return features
