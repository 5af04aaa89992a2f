"""What the linker asks of a knowledge base. Every method takes a batch, and rows name the pages and entities."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from typing import Protocol

from linkwalk.files.name_lists import FormalName
from linkwalk.kb.corrections import Corrections
from linkwalk.kb.kinds import KbKind
from linkwalk.kb.schema import Entities, Pages
from linkwalk.models.ranking import Model
from linkwalk.runtime.arrays import Floats, Ints
from linkwalk.runtime.ragged import Ragged
from linkwalk.text.casing import Casing
from linkwalk.text.encoder_files import EncoderSpec
from linkwalk.text.language import Language
from linkwalk.text.word_vectors import WordVectors
from linkwalk_client.results import Description, Entity


@dataclass(frozen=True)
class About:
    """The facts about a knowledge base as a whole."""

    name: str
    generation: str
    version: Hashable  # changes whenever a page or an entity does
    opened: float  # when, by `time.monotonic`, so that the later of two states can be told
    language: Language
    holds: KbKind
    casing: Casing  # how its descriptions write each word
    word_vectors: WordVectors | None
    anchor_uses: int
    # The share of its names of several words that are all in capitals, as a register's are.
    in_capitals: float
    has_links: bool
    heads: Ints  # the roots of the words that many of its terms end in, and that a text may leave out
    max_pagerank: float
    mean_embedding: Floats
    types: frozenset[str] = frozenset()  # in lower case
    columns: tuple[str, ...] = ()  # the titles of a table's other columns, which matching and `where` can use
    tenant: str = ""  # the column that says whose each entity is, where the graph's framework has one
    examples: tuple[str, ...] = ()  # the digests of the gold documents that it has learned names from
    encoder: EncoderSpec | None = None  # the text encoder that gave the entities' `meaning`
    encoded_names: bool = False  # whether pages have a `meaning` too


class KnowledgeBase(Protocol):
    """One unchanging state of a knowledge base, in Neo4j or in memory."""

    @property
    def about(self) -> About:
        """The facts about the whole."""

    @property
    def pages(self) -> Pages:
        """Everything that has a name, with the entities that it leads to."""

    @property
    def entities(self) -> Entities:
        """Everything that a name can mean."""

    @property
    def corrections(self) -> Corrections:
        """The user's rules."""

    @property
    def model(self) -> Model | None:
        """The model that `linkwalk fit --store` has kept with it."""

    def entities_at(self, uris: Sequence[str]) -> Ints:
        """Return the entity that each URI names or redirects to, or -1."""

    def sharing_grams(self, names: Sequence[str], limit: int) -> Ragged:
        """Return for each normalised name the pages that share the most 2- and 3-grams with it."""

    def sharing_half(self, names: Sequence[str], limit: int) -> Ragged:
        """Do as `sharing_grams`, among the pages that have either half of the name, which is much quicker."""

    def nearest(self, vectors: Floats, limit: int) -> Ragged:
        """Return for each of the encoder's vectors the pages whose names are closest in meaning."""

    def paths(self, pages: Ints, entities: Ints) -> list[tuple[str, ...]]:
        """Return the labels along the shortest way from each page to its entity."""

    def links_among(self, entities: Ints) -> list[tuple[int, int]]:
        """Return the pairs of places in `entities` that a link joins."""

    def formal_names(self) -> Iterator[FormalName]:
        """Yield every entity with its aliases, for the matcher. This may outlast the request."""

    def describe(self) -> Description:
        """Return the counts and settings that a user is shown."""

    def without_rules(self) -> "KnowledgeBase":
        """Return this knowledge base as it would be with no corrections."""

    def with_tables(self, pages: Pages, entities: Entities) -> "KnowledgeBase":
        """Return this knowledge base with other tables, which hide some entities or what a document has added."""


def entities_named(kb: KnowledgeBase, uris: Sequence[str]) -> list[Entity | None]:
    """Return the entity that each URI names or redirects to, or None."""
    rows = kb.entities_at(uris)
    described = iter(kb.entities.described(rows[rows >= 0]))
    return [next(described) if row >= 0 else None for row in rows.tolist()]
