"""Writes texts in which two towns of one name each stand before their own state or country."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from random import Random

from linkwalk.files.gold import Gold
from linkwalk.kb.base import KnowledgeBase
from workshop.recasing import edited, excerpts, marked, marks_of

LEAST_POPULATION = 3_000


def with_namesakes(kb: KnowledgeBase, golds: Sequence[Gold], random: Random) -> Iterator[Gold]:
    """Yield pieces of the documents with such towns in place of one mention."""
    entities = kb.entities
    rows = entities.all_rows()
    rows = rows[(entities.popularity(rows) >= LEAST_POPULATION) & (entities.links(rows) == 1)]
    pairs = (entities.described(targets, details=False) for targets in entities.linked_to(rows))
    regions: defaultdict[str, dict[str, tuple[str, str]]] = defaultdict(dict)
    for town, region in sorted(zip(*pairs, strict=True), key=lambda pair: pair[0].uri):
        regions[town.label][region.label] = town.uri, region.uri
    names = [name for name, towns in regions.items() if len(towns) > 1]
    for piece in (piece for gold in golds for piece in excerpts(gold, random) if len(piece.uris) == 1):
        (((start, end), _),), name = marks_of(piece), random.choice(names)
        text, marks = "", []
        for region in random.sample(sorted(regions[name]), random.choice([1, 2, 2])):
            text += random.choice([" and ", " to ", ", not ", " or "]) if text else ""
            for written, uri, after in zip((name, region), regions[name][region], (", ", ""), strict=True):
                marks.append(((start + len(text), start + len(text + written)), [uri]))
                text += written + after
        yield marked(edited(marked(piece, []), [(start, end, text)]), marks)
