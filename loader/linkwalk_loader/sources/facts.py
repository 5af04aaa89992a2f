"""A fact is a triple whose predicate has been reduced to the role that it plays here. Every source yields them."""

from collections.abc import Iterable, Iterator, Sequence
from enum import StrEnum, auto
from itertools import islice
from operator import itemgetter

import pyarrow as pa


class Role(StrEnum):
    """What a fact says of its subject."""

    LABEL = auto()
    NAME = auto()  # a label, where the resource has no better one
    ALIAS = auto()
    RELATED = auto()  # a synonym that is broader, narrower or only related
    DEFINITION = auto()
    ABSTRACT = auto()
    LONG_ABSTRACT = auto()
    POPULARITY = auto()
    SAME_AS = auto()
    ATTRIBUTE = auto()  # a table's other column, as its title and its value
    LITERAL = auto()  # of any other predicate, which follows its language after a space
    REDIRECT = auto()
    DISAMBIGUATION = auto()
    TYPE = auto()
    SUBCLASS = auto()
    LINK = auto()
    ANCHOR = auto()
    EXAMPLE = auto()  # an anchor from gold, which makes no page of its subject
    TEXT = auto()  # running text with its links taken out
    # The scripts in building/resolving/ turn these into those above.
    LABEL_NODE = auto()  # in SKOS-XL, a label is a resource of its own
    ALIAS_NODE = auto()
    LITERAL_FORM = auto()  # the text of such a resource
    SUBPROPERTY = auto()
    REVISION = auto()  # of a wiki's page: what sorts it by age, a tab, and the page that it redirects to
    # building/derived.sql turns the rest into those above.
    BROADER = auto()
    NARROWER = auto()
    INSTANCE = auto()  # of a class that is an entity too
    RESTRICTION = auto()  # from a class to a blank node, or from that to another class
    RETIRED = auto()
    REPLACEMENT = auto()
    SUBSET = auto()
    ARTICLE = auto()  # the subject is a wiki's page about the object
    LISTED = auto()  # a link that opens a list's item
    TEMPLATE = auto()  # the subject uses it
    LISTING = auto()  # the subject is a disambiguation page, or a template that makes one
    CLOSED = auto()  # in the subject's namespace, what has no label does not exist


# `language` is null where the object is a resource, and empty for a literal with no tag.
FACTS = pa.schema([(name, pa.string()) for name in ("role", "subject", "object", "language")])
TRIPLES = pa.schema([(name, pa.string()) for name in ("subject", "predicate", "object", "language")])
BATCH = 100_000

Fact = tuple[str, str, str, str | None]


def table(rows: Sequence[Sequence[str | None]], schema: pa.Schema) -> pa.Table:
    """Return rows as an Arrow table."""
    return pa.table([list(map(itemgetter(place), rows)) for place in range(len(schema))], schema=schema)


def tables_of(facts: Iterable[Fact]) -> Iterator[pa.Table]:
    """Yield facts as Arrow tables of a bounded size."""
    remaining = iter(facts)
    while batch := list(islice(remaining, BATCH)):
        yield table(batch, FACTS)
