"""Links a batch of documents: find mentions, find candidates, score, optimise, answer."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import zip_longest

from linkwalk.kb.base import KnowledgeBase
from linkwalk.linking.candidates.candidates import Candidates
from linkwalk.linking.candidates.filters import allowed
from linkwalk.linking.decision.answers import answer
from linkwalk.linking.features.scored import Outcome
from linkwalk.linking.mentions.finding import given_mentions
from linkwalk.linking.mentions.tables import Batch
from linkwalk.linking.methods import Method
from linkwalk.linking.optimiser.pieces import optimise_pieces
from linkwalk.linking.pieces import Piece, remembered, with_context
from linkwalk.runtime.clock import Clock
from linkwalk.text.markup import masked, whole_references
from linkwalk_client.documents import Document, Mention
from linkwalk_client.results import Link, LinkedDocument


def link_documents(
    documents: Sequence[Document], kb: KnowledgeBase, method: Method, clock: Clock | None = None
) -> list[LinkedDocument]:
    """Link documents together. Neither the other documents nor the `clock` ever change a document's answer.

    A long document's pieces take turns, since each hands its sure names on to the next.
    """
    clock = clock or Clock()
    readers = [_Reader(document, method) for document in documents]
    while turn := [(reader, piece) for reader in readers if (piece := reader.next_piece())]:
        answers = link_pieces(
            [with_context(piece, reader.context) for reader, piece in turn], kb, method, clock
        )
        for (reader, piece), links in zip(turn, answers, strict=True):
            reader.note(piece, links)
    timings = clock.timings(len(documents))
    return [
        LinkedDocument(
            document.id, document.text, reader.links(), kb.about.name, kb.about.generation, dict(timings)
        )
        for document, reader in zip(documents, readers, strict=True)
    ]


def link_pieces(pieces: Sequence[Piece], kb: KnowledgeBase, method: Method, clock: Clock) -> list[list[Link]]:
    """Return for each piece the links of its given mentions, and then those of the mentions that it finds."""
    with clock.stage("detection"):
        batch = method.find_mentions(kb, pieces)
    if not len(batch):
        return [[] for _ in pieces]
    outcome, blocked = solve(batch, kb, method, clock)
    with clock.stage("answering"):
        return answer(outcome, method.decide(outcome), blocked, method.settings, clock.deadline)


def solve(batch: Batch, kb: KnowledgeBase, method: Method, clock: Clock) -> tuple[Outcome, Candidates]:
    """Choose an entity for each group of mentions. Also return the candidates that a correction has blocked."""
    with clock.stage("lookup"):
        found = method.find_candidates(kb, batch, clock.deadline.remaining)
        candidates, blocked = allowed(kb, batch.groups, found)
    with clock.stage("scoring"):
        scored = method.score(kb, batch, candidates)
    with clock.stage("optimisation"):
        return optimise_pieces(scored, method.settings, clock), blocked


class _Reader:
    """Hands out a document's pieces, with its HTML hidden, and gathers their links."""

    def __init__(self, document: Document, method: Method) -> None:
        self._text = document.text
        self._mentions, detect = given_mentions(document, method.detector)
        method.settings.check_work(len(self._mentions))
        text, self.context = masked(document.text), masked(document.context)
        shown = list(map(_masked, self._mentions))
        self._has_markup = text != document.text or shown != self._mentions
        self._pieces: Iterator[Piece] = method.pieces(text, shown, detect=detect)
        self._given: dict[int, Link] = {}
        self._found: list[Link] = []
        self._known: list[Mention] = []
        self._latest: Sequence[Link] = ()

    def next_piece(self) -> Piece | None:
        piece = next(self._pieces, None)
        if piece is None or not (self._mentions or self._found):
            return piece
        self._known = remembered(self._known, self._latest)
        last_end = self._found[-1].end if self._found else None
        taken = (last_end or piece.start) - piece.start
        return replace(
            piece, known=self._known, taken=taken, first_found=len(self._mentions) + len(self._found)
        )

    def note(self, piece: Piece, links: Sequence[Link]) -> None:
        self._given.update(zip(piece.places, links, strict=False))
        self._found += links[len(piece.places) :]
        self._latest = links

    def links(self) -> tuple[Link, ...]:
        links = *map(self._given.__getitem__, range(len(self._mentions))), *self._found
        if not self._has_markup:
            return links
        return tuple(
            _as_written(link, self._text, given) for link, given in zip_longest(links, self._mentions)
        )


def _masked(mention: Mention) -> Mention:
    text = masked(mention.text)
    return mention if text == mention.text else replace(mention, text=text)


def _as_written(link: Link, text: str, given: Mention | None) -> Link:
    """Return a link with the text that the caller sent, which may have HTML."""
    if given:
        return replace(link, text=given.text)
    end = whole_references(text, link.end or 0)
    return replace(link, text=text[link.start : end], end=end)
