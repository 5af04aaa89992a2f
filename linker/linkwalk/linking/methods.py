"""The two ways of linking: the paper's, and the fitted one of the presets `accurate` and `fast`."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

from linkwalk.kb.base import KnowledgeBase
from linkwalk.kb.type_names import type_named
from linkwalk.linking.candidates.candidates import Candidates
from linkwalk.linking.candidates.finder import by_grams, by_names, find_candidates
from linkwalk.linking.candidates.inheritance import with_inherited, with_linked
from linkwalk.linking.candidates.similarity import Similarity, ngram_similarity
from linkwalk.linking.decision.choosing import Decision, by_model, by_scores
from linkwalk.linking.features.fitted import fitted_scores
from linkwalk.linking.features.paper import paper_scores
from linkwalk.linking.features.scored import Outcome, Scored
from linkwalk.linking.mentions.finding import certain_mentions, weighted_mentions
from linkwalk.linking.mentions.tables import Batch
from linkwalk.linking.pieces import Piece, pieces
from linkwalk.linking.settings import Settings, settings_of
from linkwalk.linking.spans.detection import Detector
from linkwalk.models.ranking import Model, shipped_model
from linkwalk_client.documents import Mention
from linkwalk_client.options import Options

Checkpoint = Callable[[], object]  # raises to stop the work


@dataclass(frozen=True)
class Fitted:
    """Links spans that may be mentions, and lets a fitted model choose both the spans and their entities."""

    settings: Settings
    model: Model
    similarity: Similarity = ngram_similarity
    detector: Detector | None = None

    def pieces(self, text: str, mentions: Sequence[Mention], *, detect: bool) -> Iterator[Piece]:
        """Cut a document into the pieces that are linked in turn."""
        return pieces(text, mentions, detect=detect)

    def find_mentions(self, kb: KnowledgeBase, pieces: Sequence[Piece]) -> Batch:
        """Find the mentions of some pieces, and group them."""
        return weighted_mentions(kb, pieces, self.settings, self.model)

    def find_candidates(self, kb: KnowledgeBase, batch: Batch, checkpoint: Checkpoint) -> Candidates:
        """Find each group's candidates, with those that it gets from other names."""
        found = find_candidates(kb, batch, by_names, self.settings.candidates, self.similarity, checkpoint)
        return with_inherited(kb, batch, with_linked(kb, batch, found, self.similarity))

    def score(self, kb: KnowledgeBase, batch: Batch, candidates: Candidates) -> Scored:
        """Score each candidate by the fitted signals."""
        return fitted_scores(kb, batch, candidates, self.settings, self.model)

    def decide(self, outcome: Outcome) -> Decision:
        """Choose the spans, and give each link its calibrated confidence."""
        return by_model(outcome, self.model, self.settings.min_confidence)


@dataclass(frozen=True)
class Paper:
    """Links as "Fast and Accurate Entity Linking via Graph Embedding" does. The model only finds the mentions."""

    settings: Settings
    model: Model
    similarity: Similarity = ngram_similarity
    detector: Detector | None = None

    def pieces(self, text: str, mentions: Sequence[Mention], *, detect: bool) -> Iterator[Piece]:
        """Cut a document into pieces only where its mentions are to be found."""
        return pieces(text, mentions, detect=detect, whole=True)

    def find_mentions(self, kb: KnowledgeBase, pieces: Sequence[Piece]) -> Batch:
        """Settle the mentions of some pieces."""
        return certain_mentions(kb, pieces, self.settings, self.model)

    def find_candidates(self, kb: KnowledgeBase, batch: Batch, checkpoint: Checkpoint) -> Candidates:
        """Find each mention's candidates by n-grams."""
        return find_candidates(kb, batch, by_grams, self.settings.candidates, self.similarity, checkpoint)

    def score(self, kb: KnowledgeBase, batch: Batch, candidates: Candidates) -> Scored:
        """Score each candidate by its similarity and its PageRank."""
        return paper_scores(kb, batch, candidates, self.settings)

    def decide(self, outcome: Outcome) -> Decision:
        """Answer every mention."""
        return by_scores(outcome)


Method = Fitted | Paper


def method_for(
    kb: KnowledgeBase,
    options: Options,
    model: Model | None = None,
    similarity: Similarity = ngram_similarity,
    detector: Detector | None = None,
) -> Method:
    """Return the method of the options' preset, by default with the knowledge base's own or shipped model."""
    settings = settings_of(options)
    if settings.types:
        settings = replace(settings, types=[type_named(name, kb, "types") for name in settings.types])
    model = model or kb.model or shipped_model(kb.about.holds.model)
    return (Paper if options.preset == "paper" else Fitted)(settings, model, similarity, detector)
