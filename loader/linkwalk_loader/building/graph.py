"""Builds the graph from staged facts: its pages, what is known of each, and the edges between them."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np
import pyarrow as pa

from linkwalk.kb.cells import PRIVATE
from linkwalk.kb.schema import page_key
from linkwalk.runtime.arrays import Ints
from linkwalk.text.grams import indexed_grams
from linkwalk.text.names import normalise, page_identity, without_qualifier
from linkwalk_loader.building.edges import Edges, distinct_links
from linkwalk_loader.building.ontology import WELL_KNOWN, Ontology
from linkwalk_loader.building.phrase_counts import count_phrases
from linkwalk_loader.building.tables import Tables
from linkwalk_loader.report import Report
from linkwalk_loader.sources.predicates import NAMING_ROLES
from linkwalk_loader.sources.wiki_languages import wikipedia_of

BATCH = 10_000
LINK_BATCH = 1_000_000
RANGE_ROWS = 500_000  # pages, types, abstracts and details that nodes.sql gathers at once
FEW = 0.05
KEPT_SHARE = 0.3
FEWEST_ANCHORS = 20  # among fewer, none need repeat
_DETAILS = {
    "entities": ", types, abstract, popularity, same_as, attributes",
    "redirects": ", related",
    "disambiguations": "",
}
KINDS = tuple(_DETAILS)

# Scripts that rewrite the staged facts, each with the facts that call for it.
_RESOLVING = {
    "skos_xl.sql": "role IN ('literal_form', 'label_node', 'alias_node')",
    "subproperties.sql": "role = 'subproperty'",
    "revisions.sql": "role = 'revision'",
    "edges.sql": "role = 'link' AND NOT contains(subject, '://')",
}


@dataclass(frozen=True)
class Batch:
    """Nodes, as their numbers in the graph and a list of values for each property."""

    numbers: list[int]
    properties: dict[str, list[Any]]

    def nodes(self) -> Iterator[tuple[int, dict[str, Any]]]:
        """Yield each node's number with its properties."""
        for number, *values in zip(self.numbers, *self.properties.values(), strict=True):
            yield number, dict(zip(self.properties, values, strict=True))


@dataclass(frozen=True)
class LiveClass:
    """An entity of the live graph that an update names as a parent. Its ancestors are the types that it hands down."""

    spelling: str
    live_label: str
    live_types: list[str]
    live_ancestors: list[str]


_LIVE_CLASSES = pa.schema(
    {"spelling": pa.string(), "live_label": pa.string()}
    | dict.fromkeys(("live_types", "live_ancestors"), pa.list_(pa.string()))
)


class Graph:
    """Pages numbered from 0 in the order of their URIs, so that one source always gives one graph."""

    def __init__(self, folder: Path, report: Report) -> None:
        self._report = report
        self._tables = Tables(folder / "graph.duckdb")
        self._tables.connection.read_parquet(sorted(map(str, folder.glob("*.parquet")))).create_view("staged")
        self._texts = sorted(folder.glob("*.text"))
        self._tables.define(page_identity)
        self._tables.define(normalise)
        self._tables.create(
            "naming_roles", pa.table({"predicate": [*NAMING_ROLES], "role": [*NAMING_ROLES.values()]})
        )
        for script, needed_for in _RESOLVING.items():
            if self.count(f"(FROM staged WHERE {needed_for} LIMIT 1)"):
                self._tables.run(f"resolving/{script}")
        for (predicate,) in self._tables.all("SELECT predicate FROM naming_roles"):
            del report.unused[predicate]

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._tables.delete()

    def spellings(self) -> list[str]:
        """Return every resource that the facts name."""
        query = "SELECT subject FROM staged UNION SELECT object FROM staged WHERE language IS NULL"
        return [spelling for (spelling,) in self._tables.all(query)]

    def leave_out(self, spellings: Collection[str]) -> None:
        """Drop every fact that names one of these resources."""
        if spellings:
            self._tables.create("left_out", pa.table({"spelling": list(spellings)}))
            self._tables.connection.execute("""
                ALTER VIEW staged RENAME TO all_staged;
                CREATE VIEW staged AS FROM all_staged
                WHERE subject NOT IN (FROM left_out) AND (language IS NOT NULL OR object NOT IN (FROM left_out))""")

    def parents(self) -> list[str]:
        """Return the names that the source gives as parents."""
        query = """SELECT object FROM staged WHERE role IN ('broader', 'instance', 'subclass')
            UNION SELECT subject FROM staged WHERE role = 'narrower'"""
        return [spelling for (spelling,) in self._tables.all(query)]

    def usual_language(self) -> str:
        """Return the labels' language. It is English, unless hardly any label is in English or has no tag."""
        tags = dict(
            self._tables.all(
                "SELECT split_part(language, '-', 1), count(*) FROM staged WHERE role = 'label' GROUP BY 1"
            )
        )
        plain = sum(tags.pop(tag, 0) for tag in ("en", "", "mul"))
        return max(tags, key=tags.__getitem__) if tags and FEW * max(tags.values()) > plain else "en"

    def build_pages(
        self,
        language: str,
        known: Sequence[str] = (),
        classes: Sequence[str] = (),
        *,
        with_article: bool = False,
        live_classes: Sequence[LiveClass] = (),
    ) -> None:
        """Number the pages.

        `known` resources are pages even if the facts give them no label. `classes` keeps only their members.
        """
        tables, language = self._tables, language.lower()
        tables.create("well_known", pa.table(list(zip(*WELL_KNOWN, strict=True)), ["item", "name"]))
        tables.create("live_classes", pa.Table.from_pylist(list(map(vars, live_classes)), _LIVE_CLASSES))
        tables.set(classes=[name.lower() for name in classes], with_article=with_article, known=list(known))
        tables.set(language=language, wiki=wikipedia_of(language))
        tables.run("derived.sql")
        tables.run("pages.sql")
        pages = self.count("pages")
        rows = pages + sum(map(self.count, ("types", "abstracts", "details")))
        step = max(pages * RANGE_ROWS // max(rows, 1), 1)
        for first in range(0, pages, step):
            tables.set(first=first, stop=first + step)
            tables.run("nodes.sql")
        for reason, count in self._tables.all(
            "SELECT verdict, count(*) FROM judged WHERE verdict NOT NULL GROUP BY 1"
        ):
            self._report.skip(reason, count)
        named, kept = self._tables.all(
            "SELECT count(*), count(*) FILTER (verdict IS NULL) FROM judged "
            "WHERE (labelled OR starts_with(verdict, 'items')) AND NOT starts_with(coalesce(verdict, ''), 'articles')"
        )[0]
        if kept < named * KEPT_SHARE and not (classes or with_article):
            self._report.warnings.append(
                f"only {kept:,} of the source's {named:,} named things were kept; see why under Skipped"
            )

    def build_links(self) -> Edges:
        """Move links and anchor texts to the entities behind redirects, and return the links."""
        self._tables.run("links.sql")
        named, given = self.count("literal_links"), self.count("facts WHERE role = 'link'")
        batches = self._tables.batches("FROM raw_links UNION ALL FROM literal_links", LINK_BATCH)
        links, found = distinct_links(
            ((batch[0].to_numpy(), batch[1].to_numpy()) for batch in batches),
            named + given + self.count("facts WHERE role = 'same_as'"),
        )
        skip = self._report.skip
        skip("links with an end that is no entity", max(given + named - found, 0))
        skip(
            "examples whose entity is not in the graph",
            self.count(
                "facts WHERE role = 'example' AND subject NOT IN (SELECT spelling FROM entity_spelled)"
            ),
        )
        skip("literals that name no single entity", self.count("facts WHERE role = 'literal'") - named)
        skip("links that repeat another or join an entity to itself", found - len(links))
        return links

    def count_phrases(self, language: str, *, of_names: bool) -> None:
        """Count how often the source's texts have each anchor's phrase."""
        if self._texts:
            count_phrases(self._tables.connection, self._texts, language, of_names=of_names)

    def warn_of_flat_anchors(self) -> None:
        """Warn where nearly every anchor is used once, which means that the source has lost their counts."""
        uses, distinct = self._tables.all("SELECT coalesce(sum(count), 0), count(*) FROM anchor_texts")[0]
        once = (
            "(SELECT 1 FROM facts WHERE role = 'anchor' GROUP BY subject, object HAVING count(*) > 1 LIMIT 1)"
        )
        if distinct >= FEWEST_ANCHORS and uses < 2 * distinct and not self._texts and not self.count(once):
            self._report.warnings.append(
                "no anchor text is repeated, so each counts once and says little. Databus files have lost their "
                "repeats; the release 2016-10 keeps them"
            )

    def count(self, rows: str) -> int:
        """Count the rows of a table, which may have a WHERE clause."""
        return self._tables.count(rows)

    def release_memory(self) -> None:
        """Let DuckDB give its memory back."""
        self._tables.release_memory()

    def count_pages(self, kind: str) -> int:
        """Count the pages of one kind."""
        return self.count(f"pages WHERE kind = '{kind}'")

    def count_abstracts(self) -> int:
        """Count the entities that have a description."""
        return self.count("nodes WHERE kind = 'entities' AND abstract IS NOT NULL")

    def subclasses(self) -> list[tuple[str, str]]:
        """Return each class with its parent."""
        return self._tables.all("FROM subclasses ORDER BY ALL")

    def types(self, ontology: Ontology) -> list[str]:
        """Return the entities' types, with all that lie above them."""
        names = self._tables.all(
            "SELECT DISTINCT unnest(types) FROM nodes WHERE kind = 'entities' ORDER BY 1"
        )
        return ontology.with_ancestors(name for (name,) in names)

    def columns(self) -> list[str]:
        """Return the titles of the columns that may be shown."""
        query = "SELECT DISTINCT split_part(unnest(attributes), chr(31), 1) FROM nodes ORDER BY 1"
        return [title for (title,) in self._tables.all(query) if title != PRIVATE]

    def labelled(self) -> set[int]:
        """Return the pages whose labels the source has given."""
        return {page for (page,) in self._tables.all("SELECT page FROM pages WHERE labelled")}

    def pages(self, kind: str, ontology: Ontology) -> Iterator[Batch]:
        """Yield the pages of one kind, with the properties that such a node has."""
        query = f"SELECT page, uri, label {_DETAILS[kind]} FROM nodes WHERE kind = '{kind}' ORDER BY page"
        for found in self._tables.batches(query, BATCH):
            columns = found.to_pydict()
            numbers = columns.pop("page")
            columns["key"] = [uri and page_key(uri) for uri in columns["uri"]]
            columns["name"] = names_of(columns["label"])
            columns["grams"] = indexed_grams(columns["name"])
            if "types" in columns:
                columns["types"] = ontology.of_each(columns["types"])
            yield Batch(numbers, columns)

    def anchors(self) -> Iterator[Batch]:
        """Yield the anchors, with the properties that such a node has."""
        for found in self._tables.batches("FROM anchors ORDER BY anchor", BATCH):
            columns = found.to_pydict()
            yield Batch(columns.pop("anchor"), columns | {"key": list(map(page_key, columns["text"]))})

    def in_order_of(self, page_ids: Ints, anchor_ids: Ints, size: int) -> Iterator[pa.RecordBatch]:
        """Yield every page and anchor in the order of the ids that Neo4j has given them."""
        for name, ids in (("page", page_ids), ("anchor", anchor_ids)):
            self._tables.create(
                f"{name}_ids", pa.table({name: np.arange(len(ids), dtype=np.int32), "id": ids})
            )
        query = """
            SELECT id, page AS number, * EXCLUDE (id, page) FROM nodes JOIN page_ids USING (page)
            UNION ALL BY NAME
            SELECT id, anchor AS number, 'anchors' AS kind, text, seen FROM anchors JOIN anchor_ids USING (anchor)
            ORDER BY id"""
        return self._tables.batches(query, size)

    def entity_uris(self) -> Iterator[tuple[int, str]]:
        """Yield each entity's page and URI."""
        for found in self._tables.batches("SELECT page, uri FROM pages WHERE kind = 'entities'", BATCH):
            yield from zip(*found.to_pydict().values(), strict=True)

    def pointers(self, role: str) -> Edges:
        """Return the edges of the redirects, or of the disambiguation pages."""
        return Edges(
            *self._tables.columns(f"SELECT source, target FROM pointers WHERE role = '{role}' ORDER BY ALL")
        )

    def anchor_links(self) -> Edges:
        """Return the edges from anchors to entities, with their counts."""
        return Edges(*self._tables.columns("SELECT anchor, entity, count FROM anchor_links ORDER BY ALL"))


def names_of(labels: Sequence[str]) -> list[str]:
    """Return the names under which pages with these labels are found."""
    return list(map(normalise, map(without_qualifier, labels)))
