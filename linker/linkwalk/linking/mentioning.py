"""The pipeline's first step: the given mentions, the spans that may be mentions, and other names as context."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from linkwalk.candidates.kinds import type_named
from linkwalk.candidates.slots import Slot, slots_of
from linkwalk.linking.job import Job
from linkwalk.linking.pieces import Piece
from linkwalk.mentions.bystanders import bystanders
from linkwalk.mentions.detection import Suspects, suspects_in
from linkwalk.ranking.context import Context
from linkwalk.text.passage import Passage
from linkwalk.types.arrays import Ints
from linkwalk.types.documents import Mention
from linkwalk.types.errors import InvalidInput
from linkwalk.types.options import Lookup

OVERRULED = 0.3  # scales the voice of a span that overlaps a likelier one
SOUGHT = 0.3  # a span that is less likely to be a mention is looked up by its exact name alone


@dataclass(frozen=True)
class Mentioned:
    """The context's mentions are the piece's own, then the suspects, then bystanders. `slots` has each one's slot."""

    context: Context
    suspects: Suspects | None
    slots: Ints


def find_mentions(job: Job, piece: Piece) -> Mentioned:
    extract, settings = job.snapshot.extract, job.settings
    passage = Passage(extract.language.read([piece.text]))
    suspects = _suspects(job, passage, piece.mentions) if piece.detect else None
    asked = [*piece.mentions, *(suspects.mentions() if suspects else ())]
    settings.check_work(len(asked))
    others = (
        [] if piece.detect or extract.holds == "terms" else bystanders(passage, asked, settings.bystanders)
    )
    mentions = [*asked, *others, *(piece.known if asked and settings.method == "fitted" else ())]
    # The paper's tuple has an element for each mention.
    slots = slots_of(passage, mentions, job.defined, settings.lookup, merged=settings.method != "paper")
    voices = np.ones(len(mentions))
    if suspects:
        scale = np.full(len(suspects.chances), OVERRULED)
        scale[suspects.apart(suspects.chances)] = 1
        voices[len(piece.mentions) : len(asked)] = suspects.chances * scale
    numbers, heard = np.zeros(len(mentions), np.int64), voices.tolist()
    for number, slot in enumerate(slots):
        numbers[slot.places], slot.voice = number, max(heard[place] for place in slot.places)
        slot.bystander = slot.places[0] >= len(asked)
        if slot.places[0] >= len(piece.mentions) and settings.method == "fitted":
            slot.lookup = min(
                slot.lookup, Lookup.KNOWN if slot.bystander or slot.voice < SOUGHT else Lookup.WORDS
            )
    _resolve(job, piece, mentions, slots)
    job.corrections.apply(slots)
    return Mentioned(Context(passage, mentions, slots, job.encoder), suspects, numbers)


def _suspects(job: Job, passage: Passage, given: Sequence[Mention]) -> Suspects | None:
    found = suspects_in(
        job.snapshot.extract, passage, job.defined, job.detection.spans, given, job.corrections
    )
    if (
        found and job.settings.method == "paper"
    ):  # its objective has no place for spans that may not be mentions
        found = found.take(found.leading())
    return found if found and len(found.chances) else None


def _resolve(job: Job, piece: Piece, mentions: Sequence[Mention], slots: Sequence[Slot]) -> None:
    """Turns the types and entities that the caller gave into the knowledge base's own."""
    generation = job.snapshot.generation

    def field(slot: Slot) -> str:
        return f"mentions[{piece.places[slot.places[0]]}]"

    fixed = [(slot, uri) for slot in slots if (uri := mentions[slot.places[0]].entity)]
    entities = job.snapshot.entities_at([uri for _, uri in fixed]).tolist() if fixed else []
    for (slot, uri), entity in zip(fixed, entities, strict=True):
        if entity < 0 and not slot.bystander:
            raise InvalidInput(f"{field(slot)}.entity: {uri[:200]!r} is no entity of {generation.kb!r}")
        slot.entity, slot.type = entity if entity >= 0 else None, None
    for slot in slots:
        if slot.type:
            slot.type = type_named(slot.type, job.snapshot, f"{field(slot)}.type")
