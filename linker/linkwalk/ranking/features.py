"""The signals of the local score. Each is absent or about 0 to 1, and absent where the graph lacks its data."""

from itertools import pairwise
from math import log, log1p

from rapidfuzz.distance import OSA

from linkwalk.candidates.finder import Found
from linkwalk.candidates.slots import Slot
from linkwalk.ranking.contest import Features
from linkwalk.ranking.context import Context, content_words
from linkwalk.store.generation import UNLINKED_PAGERANK
from linkwalk.store.snapshot import Details
from linkwalk.text import english
from linkwalk.text.names import normalise, words

KINDS = frozenset({"Person", "Place", "Organisation"})
TYPO_LENGTH = 7  # shorter words that are one letter apart are mostly different words
ANCHOR_USES = 200  # the weights were fitted on few anchors, so a full dump's counts are scaled down to this


class Scorer:
    """Describes the candidates of one slot."""

    def __init__(self, slot: Slot, context: Context) -> None:
        self._context = context
        self._surroundings = context.around(slot)
        self._text = " ".join(slot.mention.text.split())
        self._name = slot.name
        self._bare = english.bare(slot.name)
        self._head = normalise(self._text.partition(",")[0]) if "," in self._text else None
        self._words = set(words(self._text))
        self._telling = set(self._bare.split()) - english.FUNCTION_WORDS or {slot.name}
        self._is_acronym = self._text.isupper() and " " not in slot.name and len(slot.name) <= 6
        self._is_firm = not english.LEGAL_FORMS.isdisjoint(slot.name.split()[1:][-1:])
        self._is_lower = self._text.islower()

    def first_look(self, found: Found) -> Features:
        """What the candidate finder's result alone shows."""
        return self._of_route(found) | self._of_overlap(found) | self._of_prior(found) | self._of_title(found)

    def second_look(self, found: Found, details: Details, first: Features) -> Features:
        """What the abstract and the types show. They are fetched only for the shortlist."""
        features: Features = {"other_names": log1p(details.redirects) / 3}
        kinds = KINDS.intersection(details.types or ())
        if details.abstract:
            described = content_words(details.abstract)
            others = described - self._words
            features["has_abstract"] = 1
            features["abstract_in_text"] = len(others & self._context.words) / (len(others) + 10) * 4
            features["abstract_nearby"] = len(others & self._surroundings.nearby) / (len(others) + 10) * 4
            if not found.routes and self._telling <= described:
                features["abstract_has_name"] = 1
        if kinds:
            if "lower_case_named" not in first:
                features["lower_case_named" if self._is_lower else "typed"] = 1
            if kinds & self._surroundings.kinds:
                features["type_fits"] = 1
        is_person = "Person" in kinds or (not kinds and english.is_biography(details.abstract or ""))
        if self._is_firm and found.similarity < 1 and (is_person or kinds == {"Place"}):
            features["not_a_firm"] = 1
        if is_person:
            features["same_person"] = max(
                first.get(how, 0.0) for how in ("surname", "last_words", "first_words")
            )
        return features

    def _of_route(self, found: Found) -> Features:
        """How a page with the very name, or a form of it, leads to the entity."""
        features: Features = {"similarity": found.similarity**4} | dict.fromkeys(found.routes, 1)
        if "title" in found.routes and found.label.endswith(")"):
            features["qualified_title"] = features.pop("title")
        if "redirect" in features and "listed" in features:
            del features["listed"]
        if found.label[1:] == self._text[1:]:
            features["same_spelling"] = 1
        if self._is_lower and not found.label[1:].islower():
            features["lower_case_named"] = 1
        if self._is_lower and "title" in features:
            features["lower_case_title"] = 1
        return features

    def _of_overlap(self, found: Found) -> Features:
        """How the two names overlap where they differ."""
        features: Features = {}
        if not found.routes and not found.anchor_count:
            offered = found.matched.split()
            missing = [word for word in self._telling.difference(offered) if not _is_misspelt(word, offered)]
            features["missing_words"] = len(missing) / len(self._telling)
        if self._is_acronym and self._name in (
            english.initials(found.name),
            english.initials(english.bare(found.name)),
        ):
            features["initials"] = 1
        if found.matched == self._head:
            features["mention_head"] = 1
        if self._name.startswith(f"{found.matched} ") or self._name.endswith(f" {found.matched}"):
            features["part_of_mention"] = len(found.matched) / len(self._name)
        if found.name == self._name:
            return features
        if (
            found.label.endswith(")")
            and self._name.startswith(found.name)
            and normalise(found.label) == self._name
        ):
            features["whole_label"] = 1
        elif "," in found.label and normalise(found.label.partition(",")[0]) == self._name:
            features["title_head"] = 1
        elif english.bare(found.name) == self._bare:
            features["same_bare"] = 1
        elif found.name.endswith(f" {self._bare}"):
            features["ends_title"] = 1
        elif found.name.startswith(f"{self._bare} "):
            features["starts_title"] = 1
        return features

    def _of_prior(self, found: Found) -> Features:
        rank = log(max(found.pagerank / UNLINKED_PAGERANK, 1)) / 5
        features: Features = {"pagerank": rank}
        if found.routes:
            features["pagerank_named"] = rank
        if "listed" in found.routes and "title" not in found.routes:
            features["pagerank_listed"] = rank
        if "redirect" in found.routes:
            features["pagerank_redirect"] = rank
        if found.anchor_count:
            features["anchored"] = 1
            count = min(found.anchor_count, found.anchor_share * ANCHOR_USES)
            features["anchor_count"] = log1p(count) / 5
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
        if "," in found.label or "(" in found.label:
            features["qualifier_in_text"] = features["title_in_text"]
        if found.label.endswith(")") and title[-1] in english.WORKS:
            features["work"] = 1
        if (
            len(title) > 1
            and self._context.pairs.issuperset(pairwise(title))
            and not self._words.isdisjoint(title)
        ):
            features["title_spelled_out"] = 1
        if any(word.isdigit() and word not in self._context.words for word in extra):
            features["unseen_number"] = 1
        return features


def _is_misspelt(word: str, others: list[str]) -> bool:
    return len(word) >= TYPO_LENGTH and any(
        OSA.distance(word, other, score_cutoff=1) <= 1 for other in others
    )
