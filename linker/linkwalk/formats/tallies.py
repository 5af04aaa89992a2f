"""The tables that `link` makes of a corpus: its mentions, its entities, and its doubtful names."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

from linkwalk.text.names import normalise
from linkwalk.types.results import Link, LinkedDocument

MENTION_COLUMNS = tuple("id text start end uri label confidence types description same_as".split())
SUMMARY_COLUMNS = tuple("uri label mentions documents types description".split())
DOUBT_COLUMNS = tuple(
    "action name entity label mentions confidence linked context document alternatives".split()
)
HEADERS = MENTION_COLUMNS, SUMMARY_COLUMNS, DOUBT_COLUMNS
DOUBTFUL = 0.15, 0.75  # the confidence of a link that is worth a person's look
ALTERNATIVES = 3
CONTEXT_CHARACTERS = 60
MOST_DOUBTS = 100_000

Row = tuple[object, ...]


def mention_rows(linked: LinkedDocument) -> Iterator[Row]:
    for one in linked.mentions:
        about = "|".join(one.types), one.description, "|".join(one.same_as)
        yield linked.id, one.text, one.start, one.end, one.uri, one.label, f"{one.confidence:.3f}", *about


@dataclass
class Summary:
    """Each entity's mentions and documents."""

    _mentions: Counter[str] = field(default_factory=Counter)
    _documents: Counter[str] = field(default_factory=Counter)
    _about: dict[str, Row] = field(default_factory=dict)

    def add(self, linked: LinkedDocument) -> None:
        links = {one.uri: one for one in linked.mentions if one.uri}
        self._mentions.update(one.uri for one in linked.mentions if one.uri)
        self._documents.update(links.keys())
        self._about |= {uri: (one.label, "|".join(one.types), one.description) for uri, one in links.items()}

    def rows(self) -> Iterator[Row]:
        yield SUMMARY_COLUMNS
        for uri, count in self._mentions.most_common():
            yield uri, self._about[uri][0], count, self._documents[uri], *self._about[uri][1:]


@dataclass
class Doubts:
    """Once its `action` column is filled in, this table is a file for `loader correct`."""

    _counts: Counter[str] = field(default_factory=Counter)
    _first: dict[str, tuple[Link, str, str]] = field(default_factory=dict)

    def add(self, linked: LinkedDocument) -> None:
        for link in linked.mentions:
            name = normalise(link.text)
            if DOUBTFUL[0] <= link.confidence < DOUBTFUL[1] and (
                name in self._first or len(self._first) < MOST_DOUBTS
            ):
                self._counts[name] += 1
                self._first.setdefault(name, (link, _context(linked.text, link), linked.id))

    def rows(self) -> Iterator[Row]:
        yield DOUBT_COLUMNS
        for name, count in self._counts.most_common():
            link, context, document = self._first[name]
            options = [(link.uri, link.label)] * bool(link.uri) + [
                (one.uri, one.label) for one in link.alternatives
            ]
            others = " | ".join(f"{label} <{uri}>" for uri, label in options[1:])
            figures = count, f"{link.confidence:.2f}", "yes" if link.uri else "no"
            yield (
                "",
                " ".join(link.text.split()),
                *(options or [("", "")])[0],
                *figures,
                context,
                document,
                others,
            )


def _context(text: str, link: Link) -> str:
    if link.start is None or link.end is None:
        return ""
    before, after = (
        text[max(link.start - CONTEXT_CHARACTERS, 0) : link.start],
        text[link.end : link.end + CONTEXT_CHARACTERS],
    )
    return " ".join(f"{before}[{link.text}]{after}".split())
