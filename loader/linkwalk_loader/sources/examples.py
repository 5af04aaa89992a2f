"""Reads gold documents as facts: the names that people marked, and the text that they left unmarked."""

from collections.abc import Iterable, Iterator

from linkwalk.files.gold import Gold
from linkwalk.training.anchors import marked_names, unmarked_text
from linkwalk_loader.sources.facts import Fact, Role


def example_facts(golds: Iterable[Gold]) -> Iterator[Fact]:
    """Yield the names that gold documents mark, and their texts."""
    for gold in golds:
        yield from ((Role.EXAMPLE, uri, name, "") for name, uri in marked_names(gold))
        yield Role.TEXT, "", unmarked_text(gold), ""
