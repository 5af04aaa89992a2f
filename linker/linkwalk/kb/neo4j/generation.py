"""A generation is one whole import. A knowledge base is a name that points at one."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, fields
from functools import cached_property
from typing import Any, Self

from linkwalk.kb.neo4j.connection import Transaction
from linkwalk.text.encoder_files import EncoderSpec
from linkwalk.text.names import NORMALISATION
from linkwalk_client.errors import InvalidInput, NotFound, SetupError

FORMAT = 1
REMEMBERED = 16
DEFAULT_KB = "default"


@dataclass(frozen=True)
class Generation:
    """What a knowledge base holds. `revision` counts the updates made since the import."""

    kb: str
    id: str
    revision: int = 0
    revision_id: str = ""  # random, since the numbers repeat once a backup is restored
    settled: bool = True  # False while an update commits, when a reader may see only part of it
    format: int = FORMAT
    normalisation: int = NORMALISATION
    created: str = ""
    entities: int = 0
    redirects: int = 0
    disambiguations: int = 0
    links: int = 0
    anchors: int = 0
    abstracts: int = 0
    types: tuple[str, ...] = ()
    subclasses: tuple[str, ...] = field(default=(), repr=False)  # the source's own, as "Child Parent"
    embedder: str = ""
    dimensions: int = 0
    max_pagerank: float = 1.0
    mean_embedding: bytes = field(default=b"", repr=False)
    language: str = "en"
    holds: str = ""  # names, terms or places
    encoder: str = ""  # the model that gave the entities' `meaning`
    encoder_spec: str = ""  # its revision, file, pooling and prefix, as JSON
    encoder_dimensions: int = 0
    encoded_names: bool = False  # names have vectors too, in a vector index
    word_vectors: str = ""  # a folder of the user's, in place of the shipped ones
    columns: tuple[str, ...] = ()  # the titles of the tables' other columns, which matching can use
    kept: tuple[str, ...] = ()  # the stored updates that it has had
    recipe: str = field(default="", repr=False)  # how the loader made it, as JSON
    graph: str = field(default="", repr=False)  # which of the user's nodes are its entities, as JSON
    examples: tuple[str, ...] = field(default=(), repr=False)  # digests of the gold that it learned from
    corrections: str = ""  # changes whenever the knowledge base's rules do

    @classmethod
    def from_properties(cls, properties: dict[str, Any]) -> Self:
        """Return the generation that a node's properties describe."""
        known = {f.name: properties[f.name] for f in fields(cls) if f.name in properties}
        known |= {
            name: tuple(properties.get(name, ()))
            for name in ("types", "subclasses", "examples", "columns", "kept")
        }
        return cls(**known)

    @cached_property
    def type_names(self) -> frozenset[str]:
        """Its types, in lower case."""
        return frozenset(map(str.lower, self.types))

    @cached_property
    def text_encoder(self) -> EncoderSpec | None:
        """The text encoder that it was imported with, if any."""
        if self.encoder_spec:
            return EncoderSpec.from_stored(self.encoder_spec)
        return EncoderSpec(self.encoder) if self.encoder else None

    @property
    def pages(self) -> int:
        """The number of all its nodes."""
        return self.entities + self.redirects + self.disambiguations + self.anchors

    @property
    def scope(self) -> tuple[str, int, str, bool]:
        """What is derived from the graph holds for as long as this stays the same."""
        return self.id, self.revision, self.revision_id, self.settled

    def check_readable(self) -> None:
        """Refuse a generation that a newer linkwalk has written."""
        if self.format > FORMAT or self.normalisation > NORMALISATION:
            raise SetupError(
                f"knowledge base {self.kb!r} has format {self.format}.{self.normalisation}, newer than "
                f"the {FORMAT}.{NORMALISATION} that this linkwalk reads; upgrade linkwalk"
            )


class NoKnowledgeBase(NotFound):
    """No knowledge base has the name `kb`. The message offers the `others`."""

    def __init__(self, kb: str, others: Sequence[str] = ()) -> None:
        super().__init__(kb, others)
        self.kb = kb
        self.others = others

    def __str__(self) -> str:
        cure = f"pick one of: {', '.join(self.others)}" if self.others else "try `linkwalk demo`"
        return f"there is no knowledge base {self.kb!r}; run `loader import SOURCE --kb {self.kb}`, or {cure}"


def check_kb_name(kb: str) -> None:
    """Refuse a name that a knowledge base cannot have."""
    if not re.fullmatch(r"\w[\w.-]{0,63}", kb):
        raise InvalidInput(f"kb: {kb[:80]!r} is not 1 to 64 letters, digits, dots, dashes and underscores")


def live_generation(
    transaction: Transaction,
    kb: str | None,
    kept: str | None = None,
    known: dict[str, Generation] | None = None,
) -> Generation:
    """Return a live generation. With no name, that of `default`, or else of the only one, or else of `kept`.

    `known` remembers the last few between calls.
    """
    if kb is not None:
        check_kb_name(kb)
    held = dict(known or {})
    rows = transaction.rows("read/live_generation", kb=kb, kept=kept, known=list(held))
    if not rows:
        kb = kb or DEFAULT_KB
        raise NoKnowledgeBase(kb, [name for (name,) in transaction.rows("read/knowledge_bases")])
    stamp, properties, corrections = rows[0]
    rules_version = {"corrections": corrections or ""}
    generation = held.get(stamp) or Generation.from_properties(properties | rules_version)
    generation.check_readable()
    if known is not None and stamp not in held:
        if len(known) >= REMEMBERED:
            known.clear()
        known[stamp] = generation
    return generation
