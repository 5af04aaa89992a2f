"""What an update consists of, and how it is read from the user's files."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import unquote

import pyarrow as pa
import pyarrow.parquet as pq

from linkwalk.files.name_lists import read_removals
from linkwalk_client.errors import InvalidInput
from linkwalk_loader.sources.facts import FACTS, Fact, Role, table
from linkwalk_loader.sources.reading import Reading
from linkwalk_loader.sources.staging import stage
from linkwalk_loader.workspace import Workspace

MAX_CHANGES = 100_000  # they are held in Neo4j's heap until the commit
ABSTRACT_CHARACTERS = 500  # as pages.sql cuts them
_ABSTRACTS = frozenset({Role.DEFINITION, Role.ABSTRACT, Role.LONG_ABSTRACT})
_NAMES = frozenset({Role.LABEL, Role.NAME, Role.ALIAS, Role.RELATED, Role.LITERAL_FORM})

# An id, and perhaps one of its aliases or the other end of a link.
Removal = tuple[str, str | None, str | None]


@dataclass(frozen=True)
class Change:
    """All that is read from an update's files, and nothing else of them. A merge is an id and the id that it joins."""

    facts: pa.Table
    removals: Sequence[Removal] = ()
    merges: Sequence[tuple[str, str]] = ()
    language: str | None = None

    def resources(self) -> set[str]:
        """Return every id that the facts name."""
        subjects, objects, languages = (self.facts[name].to_pylist() for name in FACTS.names[1:])
        targets = (value for value, language in zip(objects, languages, strict=True) if language is None)
        return {*subjects, *targets}


def read_facts(
    files: Sequence[Path], language: str, columns: Mapping[str, str], workspace: Workspace
) -> pa.Table:
    """Return the facts of an update's source files, less the texts that a knowledge base would not hold."""
    if not files:
        return table([], FACTS)
    with TemporaryDirectory(dir=workspace.folder) as scratch, workspace.progress.stage("Reading") as advance:
        stage(files, [], Reading(workspace.report, Path(scratch), language.lower(), columns), advance)
        shards = sorted(Path(scratch).glob("*.parquet"))
        if sum(pq.read_metadata(shard).num_rows for shard in shards) > MAX_CHANGES:
            raise InvalidInput(
                f"an update holds at most {MAX_CHANGES:,} facts; import the whole source instead"
            )
        staged = pa.concat_tables(pq.read_table(shard, schema=FACTS) for shard in shards)
    facts = list(zip(*staged.to_pydict().values(), strict=True))
    used = _used(facts, Change(staged).resources())
    workspace.report.skip("literals that name no single entity", len(facts) - len(used))
    return table(used, FACTS)


def _used(facts: Sequence[Fact], resources: set[str]) -> list[Fact]:
    """Cut the descriptions, and drop each other literal unless it is a name or a subproperty's."""
    subproperties = {subject for role, subject, _, _ in facts if role == Role.SUBPROPERTY}
    names = {value.strip() for role, _, value, _ in facts if role in _NAMES}
    for uri in resources:
        title = uri.partition("/resource/")[2] or uri.rpartition("/")[2].rpartition("#")[2]
        names.add(unquote(title).replace("_", " "))
    return [
        (role, subject, value[:ABSTRACT_CHARACTERS] if role in _ABSTRACTS else value, language)
        for role, subject, value, language in facts
        if role != Role.LITERAL or value in names or (language or "").partition(" ")[2] in subproperties
    ]


def read_removal_rows(path: Path | None) -> list[Removal]:
    """Return the distinct rows of a table of removals, or none if there is no table."""
    if not path:
        return []
    rows = list(dict.fromkeys(islice(read_removals(path), MAX_CHANGES + 1)))
    if not 0 < len(rows) <= MAX_CHANGES:
        raise InvalidInput(f"{path}: must list from 1 to {MAX_CHANGES:,} removals")
    return rows
