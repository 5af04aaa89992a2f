"""What the linker answers."""

from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Alternative:
    """A candidate that did not win, or that won but is too unsure to be linked."""

    uri: str
    label: str
    confidence: float
    score: float


@dataclass(frozen=True)
class Support:
    """Another mention, by its place in the document's list, and the cosine between the two entities.

    `evidence` says how the graph relates them, such as "links to Led Zeppelin".

    The place is None for a name in the text that is not in the list.
    """

    mention: int | None
    text: str
    label: str
    cosine: float
    evidence: str = ""


@dataclass(frozen=True)
class Explanation:
    """Why the best candidate won, even where it was too unsure to be linked.

    `path` holds the labels from the matched page to the entity. `parts` add up to the candidate's score, and
    so do `reasons`, which group them in plain words. `note` names a correction, or says why there is no link.
    `evidence` says what the text has for or against the entity, such as "the text has “Detroit”, its city".
    """

    matched_name: str
    path: tuple[str, ...]
    parts: Mapping[str, float]
    supported_by: tuple[Support, ...] = ()
    reasons: Mapping[str, float] = field(default_factory=dict)
    note: str = ""
    evidence: tuple[str, ...] = ()


@dataclass(frozen=True)
class Link:
    """One mention with its entity.

    `uri` is None for no link. `confidence` is the probability that the best candidate is right. `types`, `description`
    and `same_as`, the entity's other ids, are filled in under `Options(details=True)`.
    """

    text: str
    start: int | None = None
    end: int | None = None
    uri: str | None = None
    label: str | None = None
    confidence: float = 0.0
    local_score: float = 0.0
    global_score: float = 0.0
    alternatives: tuple[Alternative, ...] = ()
    explanation: Explanation | None = None
    types: tuple[str, ...] = ()
    description: str = ""
    same_as: tuple[str, ...] = ()


@dataclass(frozen=True)
class LinkedDocument:
    """The links of one document.

    `timings` gives the seconds spent in each stage. `generation` is the one that every answer came from.
    """

    id: str
    text: str
    mentions: tuple[Link, ...]
    kb: str = ""
    generation: str = ""
    timings: Mapping[str, float] = field(default_factory=dict)


@dataclass(frozen=True)
class Failure:
    """Takes the place of a document that could not be linked, so that the rest of a stream goes on."""

    id: str
    error: str


@dataclass(frozen=True)
class Candidate:
    """An entity that a name may mean. `path` has the labels from the matched page to it."""

    uri: str
    label: str
    similarity: float
    pagerank: float
    path: tuple[str, ...] = ()
    types: tuple[str, ...] = ()


@dataclass(frozen=True)
class Hit:
    """An entity that a search found. `score` only ranks, and `matched_name` is the normalised name that fitted."""

    uri: str
    label: str
    score: float
    matched_name: str = ""
    types: tuple[str, ...] = ()
    description: str = ""


@dataclass(frozen=True, slots=True)
class Match:
    """A formal name that a query may mean.

    `verdict` is safe, review or no match, and `reason` says why. Only a query's first match can be safe.
    """

    id: str
    name: str
    score: float
    verdict: str = ""
    reason: str = ""


@dataclass(frozen=True)
class Entity:
    """Something that a name can mean. `abstract` is its description, and `same_as` its other ids."""

    uri: str
    label: str
    types: tuple[str, ...] = ()
    abstract: str = ""
    same_as: tuple[str, ...] = ()


@dataclass(frozen=True)
class Description:
    """What the live generation of a knowledge base holds."""

    kb: str
    generation: str
    revision: int
    format: int
    created: str
    entities: int
    redirects: int
    disambiguations: int
    links: int
    anchors: int
    abstracts: int
    types: tuple[str, ...]
    embedder: str
    dimensions: int
    language: str = "en"
    holds: str = ""
    encoder: str = ""
