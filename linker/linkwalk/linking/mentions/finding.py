"""The pipeline's first step: the given mentions, the spans that may be mentions, and other names as context."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from linkwalk.kb.base import KnowledgeBase
from linkwalk.linking.mentions.context import context_mentions
from linkwalk.linking.mentions.coreference import antecedents
from linkwalk.linking.mentions.fixing import with_fixed_entities
from linkwalk.linking.mentions.grouping import grouped
from linkwalk.linking.mentions.names import column_of
from linkwalk.linking.mentions.tables import CONTEXT, DETECTED, GIVEN, NONE, REMEMBERED, Batch, Mentions
from linkwalk.linking.pieces import Piece
from linkwalk.linking.settings import Lookup, Settings
from linkwalk.linking.spans.detection import LIKELY, Detector, likely_spans
from linkwalk.linking.spans.spans import Spans
from linkwalk.models.ranking import Model
from linkwalk.runtime.arrays import Floats
from linkwalk.runtime.ragged import places_in_runs
from linkwalk.text.passage import Passage
from linkwalk_client.documents import Document, Mention, checked_mention, checked_mentions

_NO_MENTIONS = Mentions(*(np.zeros(0, kind) for kind in [np.int64] * 5 + [np.float32] + [object] * 3))


def weighted_mentions(kb: KnowledgeBase, pieces: Sequence[Piece], settings: Settings, model: Model) -> Batch:
    """Find every span that is worth linking, and weigh each by its chance of being a mention."""
    passage = passage_of(kb, pieces)
    parts = [_listed([piece.mentions for piece in pieces], GIVEN)]
    spans = None
    if any(piece.detect for piece in pieces):
        spans = likely_spans(kb, passage, pieces, model)
        say = np.full(len(spans), model.constants.overruled, np.float32)
        say[spans.apart(spans.chances)] = 1
        parts.append(_detected(spans, spans.chances * say))
    counts = np.bincount(np.concatenate([part.pieces for part in parts]), minlength=len(pieces))
    settings.check_work(int(counts.max()))
    if kb.about.holds.has_names:
        parts.append(_listed(context_mentions(passage, pieces, settings.context_mentions), CONTEXT))
    remembered = [piece.known if count else () for piece, count in zip(pieces, counts, strict=True)]
    mentions = _joined([*parts, _listed(remembered, REMEMBERED)])

    names, groups, group_of = grouped(pieces, passage, mentions, joins_repeats=True)
    is_hardly_sought = groups.is_context | (groups.weights < model.constants.sought)
    lookups = np.where(is_hardly_sought, Lookup.KNOWN, Lookup.WORDS)
    if spans:
        misspelt = group_of[mentions.roles == DETECTED][spans.by("misspelt")]
        lookups[misspelt] = lookups[misspelt].clip(Lookup.NEAR)
    lookups[mentions.roles[groups.firsts] == GIVEN] = Lookup.LOOSE
    groups = groups._replace(lookups=np.minimum(lookups, settings.lookup))
    batch = with_fixed_entities(kb, Batch(pieces, passage, spans, mentions, names, groups, group_of))
    return replace(batch, antecedents=antecedents(batch))


def certain_mentions(kb: KnowledgeBase, pieces: Sequence[Piece], settings: Settings, model: Model) -> Batch:
    """Settle which spans are mentions before any is linked, and keep each occurrence apart, as the paper does."""
    pieces = [replace(piece, defined={}) for piece in pieces]
    passage = passage_of(kb, pieces)
    parts = [_listed([piece.mentions for piece in pieces], GIVEN)]
    spans = None
    if any(piece.detect for piece in pieces):
        spans = likely_spans(kb, passage, pieces, model)
        spans = spans.take(spans.apart(spans.chances * (spans.chances >= LIKELY)))
        parts.append(
            _detected(replace(spans, in_full=np.full(len(spans), None)), np.ones(len(spans), np.float32))
        )
    mentions = _joined(parts)
    settings.check_work(int(np.bincount(mentions.pieces).max(initial=0)))
    names, groups, group_of = grouped(pieces, passage, mentions, joins_repeats=False)
    return with_fixed_entities(kb, Batch(pieces, passage, spans, mentions, names, groups, group_of))


def passage_of(kb: KnowledgeBase, pieces: Sequence[Piece]) -> Passage:
    """Return the words of some pieces."""
    return Passage(kb.about.language, [piece.text for piece in pieces], [piece.context for piece in pieces])


def _listed(of_pieces: Sequence[Sequence[Mention]], role: int) -> Mentions:
    """Return the rows of each piece's `Mention` objects."""
    every = [mention for mentions in of_pieces for mention in mentions]
    if not every:
        return _NO_MENTIONS
    pieces = np.arange(len(of_pieces)).repeat(list(map(len, of_pieces)))
    offsets = [(NONE, NONE) if mention.start is None else (mention.start, mention.end) for mention in every]
    starts, ends = np.array(offsets, np.int64).T.copy()
    return Mentions(
        pieces,
        np.full(len(every), role),
        places_in_runs(pieces),
        starts,
        ends,
        np.ones(len(every), np.float32),
        column_of(mention.text for mention in every),
        column_of(mention.type or None for mention in every),
        column_of(mention.entity or None for mention in every),
    )


def _detected(spans: Spans, weights: Floats) -> Mentions:
    starts, ends = spans.offsets.T.copy()
    offsets = spans.passage.offsets[spans.pieces]
    stretches = map(slice, (starts + offsets).tolist(), (ends + offsets).tolist())
    texts = column_of(map(spans.passage.text.__getitem__, stretches))
    elliptical = spans.in_full.nonzero()[0]
    texts[elliptical] = spans.in_full[elliptical]
    unasked = np.full(len(spans), None)
    roles = np.full(len(spans), DETECTED)
    return Mentions(
        spans.pieces, roles, np.arange(len(spans)), starts, ends, weights, texts, unasked, unasked
    )


def _joined(parts: Sequence[Mentions]) -> Mentions:
    filled = [part for part in parts if len(part.pieces)] or [_NO_MENTIONS]
    if len(filled) == 1:
        return filled[0]
    columns = list(map(np.concatenate, zip(*filled, strict=True)))
    order = np.argsort(columns[0], kind="stable")
    return Mentions(*(column[order] for column in columns))


def given_mentions(document: Document, detector: Detector | None) -> tuple[list[Mention], bool]:
    """Return the document's mentions with those of the user's own detector, and whether the built-in one is to look."""
    given = checked_mentions(document)
    mentions = given or []
    detect = given is None or document.detect
    if not (detect and detector):
        return mentions, detect
    taken = [(mention.start or 0, mention.end or 0) for mention in mentions]
    for start, end in detector(document.text):
        if not any(first < end and start < last for first, last in taken):
            mentions.append(checked_mention(Mention(start=start, end=end), document.text, len(mentions)))
    return mentions, False
