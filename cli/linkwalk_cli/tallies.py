"""The tables that `link` makes of a corpus: its mentions, its entities, and its doubtful names."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Protocol

from linkwalk.files.outputs import replacing
from linkwalk.files.own_tables import DOUBT_COLUMNS, SUMMARY_COLUMNS
from linkwalk.files.spreadsheets import as_written, write_rows
from linkwalk.files.table import MissingHeader, open_table, title_of
from linkwalk.text.names import normalise
from linkwalk_client.errors import InvalidInput
from linkwalk_client.results import Link, LinkedDocument

DOUBTFUL = 0.15, 0.75  # the confidence of a link that is worth a person's look
ALTERNATIVES = 3
CONTEXT_CHARACTERS = 60
MOST_DOUBTS = 100_000

Row = tuple[object, ...]


class Tally(Protocol):
    """A table that grows with each linked document."""

    def add(self, linked: LinkedDocument) -> None:
        """Count one document."""

    def rows(self, path: Path) -> Iterator[Row]:
        """Yield the table that is to replace the file at `path`. The first row may refuse that."""


@contextmanager
def writing(tables: Mapping[Path, Tally]) -> Iterator[None]:
    """Write the tables when the block ends. They replace any older files only once they are whole."""
    for path, table in tables.items():
        next(table.rows(path))  # a file that may not be replaced is refused before the work
    yield
    for path, table in tables.items():
        with replacing(path) as file:
            write_rows(table.rows(path), file)


def check_outputs(outputs: Sequence[Path], inputs: Sequence[Path]) -> None:
    """Refuse an output that would replace an input, another output or a file of the user's."""
    taken = {_identity(path) for path in (*inputs, Path("/dev/stdout"))} if outputs else set()
    for path in outputs:
        if _identity(path) in taken or not path.parent.is_dir() or (path.exists() and not path.is_file()):
            raise InvalidInput(
                f"{path} must be a file in a folder that exists, and not an input or another output"
            )
        taken.add(_identity(path))


def _identity(path: Path) -> object:
    """Return what all the paths to one file have in common, hard links included."""
    return (path.stat().st_dev, path.stat().st_ino) if path.exists() else path.resolve()


def replaced_rows(path: Path, flag: str, columns: Sequence[str]) -> list[dict[str, str]]:
    """Return the rows at the path. Refuse any file but an earlier run's table to which the user has added no column."""
    header, rows = _earlier_table(path, flag, columns)
    if added := [title for title in header if title_of(title) not in columns]:
        raise InvalidInput(f"{flag}: {path} has your own column {added[0]!r}; choose another file")
    return [dict(zip(map(title_of, header), cells, strict=False)) for cells in rows]


def _earlier_table(path: Path, flag: str, columns: Sequence[str]) -> tuple[list[str], list[list[str]]]:
    """Read the header and rows that an earlier run left at the path, and refuse any other file there."""
    if not path.exists() or not path.stat().st_size:
        return list(columns), []
    try:
        with open_table(path, [(title,) for title in columns]) as table:
            return table.header, [cells for _, cells in table.rows]
    except MissingHeader as error:
        raise InvalidInput(f"{flag}: {path} is not a table that {flag} wrote; choose another file") from error


def mention_rows(linked: LinkedDocument) -> Iterator[Row]:
    """Yield a table's row for each of a document's mentions."""
    for mention in linked.mentions:
        about = "|".join(mention.types), mention.description, "|".join(mention.same_as)
        yield (
            linked.id,
            mention.text,
            mention.start,
            mention.end,
            mention.uri,
            mention.label,
            f"{mention.confidence:.3f}",
            *about,
        )


@dataclass
class Summary:
    """Each entity's mentions and documents."""

    _mentions: Counter[str] = field(default_factory=Counter)
    _documents: Counter[str] = field(default_factory=Counter)
    _about: dict[str, Row] = field(default_factory=dict)

    def add(self, linked: LinkedDocument) -> None:
        """Count a document's entities."""
        links = {mention.uri: mention for mention in linked.mentions if mention.uri}
        self._mentions.update(mention.uri for mention in linked.mentions if mention.uri)
        self._documents.update(links.keys())
        self._about |= {
            uri: (entry.label, "|".join(entry.types), entry.description) for uri, entry in links.items()
        }

    def rows(self, path: Path) -> Iterator[Row]:
        """Yield the table that is to replace the file at `path`, unless that holds the user's own work."""
        replaced_rows(path, "--summary", SUMMARY_COLUMNS)
        yield SUMMARY_COLUMNS
        for uri, count in self._mentions.most_common():
            yield uri, self._about[uri][0], count, self._documents[uri], *self._about[uri][1:]


@dataclass
class Doubts:
    """Once its `action` column is filled in, this table is a file for `loader correct`."""

    _counts: Counter[str] = field(default_factory=Counter)
    _first: dict[str, tuple[Link, str, str]] = field(default_factory=dict)

    def add(self, linked: LinkedDocument) -> None:
        """Note a document's doubtful names."""
        for link in linked.mentions:
            name = normalise(link.text)
            if DOUBTFUL[0] <= link.confidence < DOUBTFUL[1] and (
                name in self._first or len(self._first) < MOST_DOUBTS
            ):
                self._counts[name] += 1
                self._first.setdefault(name, (link, context_of(linked.text, link), linked.id))

    def rows(self, path: Path) -> Iterator[Row]:
        """Yield the rows of the file at `path` that the user has filled in, and then the other doubts."""
        header, earlier = _earlier_table(path, "--doubts", DOUBT_COLUMNS)
        titles = list(map(title_of, header))
        written_by_user = [at for at, title in enumerate(titles) if title not in DOUBT_COLUMNS[1:]]
        reviewed = [cells for cells in earlier if any(cells[at].strip() for at in written_by_user)]
        settled = {normalise(cells[titles.index("name")]) for cells in reviewed}
        yield tuple(header)
        yield from (tuple(map(as_written, cells)) for cells in reviewed)
        for name, _ in self._counts.most_common():
            if name not in settled:
                doubt = self._doubt(name)
                yield tuple(doubt.get(title) for title in titles)

    def _doubt(self, name: str) -> dict[str, object]:
        link, context, document = self._first[name]
        options = [(link.uri, link.label)] if link.uri else []
        options += [(alternative.uri, alternative.label) for alternative in link.alternatives]
        entity, label = options[0] if options else ("", "")
        return {
            "name": " ".join(link.text.split()),
            "entity": entity,
            "label": label,
            "mentions": self._counts[name],
            "confidence": f"{link.confidence:.2f}",
            "linked": "yes" if link.uri else "no",
            "context": context,
            "document": document,
            "alternatives": " | ".join(f"{label} <{uri}>" for uri, label in options),
        }


def context_of(text: str, link: Link) -> str:
    """Return a mention in brackets, among the words round it."""
    if link.start is None or link.end is None:
        return ""
    before = text[max(link.start - CONTEXT_CHARACTERS, 0) : link.start]
    after = text[link.end : link.end + CONTEXT_CHARACTERS]
    return " ".join(f"{before}[{link.text}]{after}".split())
