"""Writes the columns and indexes of a whole knowledge base, or of the nodes that have changed."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain
from typing import Any

import numpy as np

from linkwalk.kb import schema
from linkwalk.kb.base import KnowledgeBase
from linkwalk.kb.columns import Layer, LayerWriter
from linkwalk.kb.kinds import KB_KINDS, KbKind, are_terms, kind_of
from linkwalk.kb.lexicon import write_lexicon
from linkwalk.kb.profiles import write_name_vectors, write_profiles
from linkwalk.kb.rows import Batch, PageRow, Rows
from linkwalk.kb.schema import Entities, Pages
from linkwalk.runtime.arrays import Flags, Floats, Ints
from linkwalk.runtime.hashing import looked_up
from linkwalk.runtime.ragged import Ragged, maxima
from linkwalk.text.casing import Casing, count_casing
from linkwalk.text.language import DIGITS, FILLER, Language, Words, marked
from linkwalk.text.names import without_qualifier
from linkwalk.text.word_vectors import vectors_for
from linkwalk.text.writing import IN_CAPITALS

CASING_ABSTRACTS = 200_000  # more would change the counts little
FAMOUS = 500
SAMPLED_PAGES = 1000
HEAD_SHARE, LEAST_HEADED = 0.03, 10  # of the labels, which end in a word such as "cell" or "syndrome"
_PHRASE = re.compile(r"(?=.{9})\D+ \D+")  # unlike a symbol such as "IL-6", which is in capitals anywhere
ABSTRACT_BATCH = 25_000
NAME_BATCH = 500_000
LINK_BATCH = 5_000_000
SHORTENED_WORDS = 4  # a longer name is seldom called by its first or last word
# Among names that share a word, each further word weighs as much as a factor of e in PageRank.
WORD_COST = 1.0


def write_base(writer: LayerWriter, rows: Rows, batches: Iterable[Batch], holds: str) -> dict[str, Any]:
    """Write every node's columns, and return what was learned of the whole. An empty `holds` is learned too."""
    layer = _write_rows(writer, rows, batches)
    casing = count_casing(
        _abstracts(layer, rows.language), np.sort(layer["pages.key"]), _people(layer, rows.language)
    )
    writer.add("casing.keys", casing.keys)
    writer.add("casing.counts", casing.counts)
    best_known = np.argsort(-layer["entities.pagerank"], kind="stable")[:FAMOUS]
    writer.add("entities.famous", layer["entities.id"][best_known])
    kind = KB_KINDS[holds] if holds else kind_of(layer, casing)
    writer.add("entities.is_term", are_terms(layer, kind))
    _write_indexes(writer, layer, kind, rows, [Entities(layer)], None)
    vectors = vectors_for(rows.language, rows.word_vectors)
    return {
        "holds": kind.name,
        "words": casing.words,
        "anchor_uses": int(layer["pages.uses"].sum()),
        "word_vectors": rows.word_vectors,
        "word_vectors_checksum": vectors.checksum if vectors else 0,
    }


def has_current_vectors(learned: dict[str, Any], language: Language) -> bool:
    """Return whether the word vectors are still those that `write_base` used."""
    vectors = vectors_for(language, learned["word_vectors"])
    return bool(learned["word_vectors_checksum"] == (vectors.checksum if vectors else 0))


def learned_facts(layer: Layer, learned: dict[str, Any], language: Language) -> dict[str, Any]:
    """Turn what `write_base` returned into fields of `About`."""
    casing = Casing(layer["casing.keys"], layer["casing.counts"], learned["words"])
    pages = Pages(layer)
    sample = np.arange(0, pages.size, pages.size // SAMPLED_PAGES + 1)
    is_phrase = np.array([bool(_PHRASE.fullmatch(name)) for name in pages.name(sample)], np.bool_)
    written = pages.written(sample[is_phrase & (pages.kind(sample) != schema.ANCHOR)])
    return {
        "holds": KB_KINDS[learned["holds"]],
        "casing": casing,
        "word_vectors": vectors_for(language, learned["word_vectors"]),
        "anchor_uses": learned["anchor_uses"],
        "in_capitals": np.count_nonzero(written & IN_CAPITALS) / max(len(written), 1),
        "heads": _heads(Entities(layer), language)
        if KB_KINDS[learned["holds"]].has_terms
        else np.zeros(0, np.int64),
        "has_links": bool(len(layer["entities.neighbours"])),
    }


def _heads(entities: Entities, language: Language) -> Ints:
    words = language.read(entities.label(np.arange(0, entities.size, entities.size // SAMPLED_PAGES + 1)))
    lasts = words.firsts[1:][np.diff(words.firsts) > 1] - 1
    roots, counts = np.unique(words.roots[lasts[~marked(words.codes[lasts], DIGITS)]], return_counts=True)
    least = max(HEAD_SHARE * len(words.sizes), LEAST_HEADED)
    return np.asarray(roots[counts >= least])


def write_patch(
    writer: LayerWriter, rows: Rows, batches: Iterable[Batch], changed: Ints, holds: KbKind, base: Entities
) -> None:
    """Write the `changed` nodes. `batches` holds those of them that still exist."""
    writer.add("changed", changed)
    layer = _write_rows(writer, rows, batches)
    writer.add("entities.is_term", are_terms(layer, holds))
    _write_indexes(writer, layer, holds, rows, [base, Entities(layer)], Pages(base.base))


def altered_pages(kb: KnowledgeBase, pages: Ints, alter: Callable[[PageRow], PageRow | None]) -> Pages:
    """Return the knowledge base's pages with some of them changed, or left out where `alter` gives None."""
    old = kb.pages
    changed = old.id(pages)
    if old.patch:
        changed = np.append(changed, old.patch["changed"])
    changed = np.unique(changed)
    found = old.rows_of(changed)
    found = found[found >= 0]
    entities = old.entities(found)
    counts = old.counts(found)
    meanings = old.meaning(found) if kb.about.encoded_names else np.zeros((len(found), 0), np.int8)
    scalars = (column(found).tolist() for column in (old.id, old.kind, old.written, old.seen))
    current = (
        PageRow(
            node, name, kind, written, entities[n].tolist(), counts[n].tolist(), seen, meanings[n].tobytes()
        )
        for n, (name, node, kind, written, seen) in enumerate(zip(old.name(found), *scalars, strict=True))
    )
    writer = LayerWriter()
    folder = kb.about.word_vectors.folder if kb.about.word_vectors else ""
    rows = Rows(kb.about.language, 0, meanings.shape[1], kb.about.encoded_names, folder)
    write_patch(
        writer,
        rows,
        [rows.batch(list(filter(None, map(alter, current))))],
        changed,
        kb.about.holds,
        kb.entities,
    )
    return Pages(old.base, writer.written())


def _write_rows(writer: LayerWriter, rows: Rows, batches: Iterable[Batch]) -> Layer:
    for batch in chain([rows.batch([])], batches):  # every column exists, however few the nodes
        for table, columns in (
            ("pages", rows.pages(batch.pages)),
            ("entities", rows.entities(batch.entities)),
        ):
            for name, values in columns.items():
                writer.add(f"{table}.{name}", values)
    for table in ("pages", "entities"):
        ids = writer.written()[f"{table}.id"]
        writer.add_index(f"{table}.by_id", ids, np.arange(len(ids)))
    return writer.written()


def _people(layer: Layer, language: Language) -> Words:
    rows = (layer["entities.marks"] & (schema.PERSON | schema.BIOGRAPHY)).nonzero()[0]
    labels = Entities(layer).label(rows[:: -(-len(rows) // CASING_ABSTRACTS) or 1])
    return language.read(list(map(without_qualifier, labels)))


def _abstracts(layer: Layer, language: Language) -> Iterator[Words]:
    rows = (layer["entities.marks"] & schema.DESCRIBED).nonzero()[0]
    rows = rows[:: -(-len(rows) // CASING_ABSTRACTS) or 1]
    entities = Entities(layer)
    for start in range(0, len(rows), ABSTRACT_BATCH):
        yield language.read(entities.abstract(rows[start : start + ABSTRACT_BATCH]))


def _write_indexes(
    writer: LayerWriter,
    layer: Layer,
    holds: KbKind,
    rows: Rows,
    entities: Sequence[Entities],
    base: Pages | None,
) -> None:
    """Write the indexes of a layer. Under one key, the pages come first that a limit should not cut off."""
    language, vectors = rows.language, vectors_for(rows.language, rows.word_vectors)
    _write_graph(writer, layer, entities)
    write_profiles(writer, layer, [*entities[:-1], Entities(writer.written())], language, vectors)
    if vectors and holds.has_terms:
        write_name_vectors(writer, layer, language, vectors)
    kinds, ranks = layer["pages.kind"], _best_ranks(layer, entities)
    writer.add("pages.rank", ranks)
    order = np.lexsort((-ranks, kinds < schema.LISTING))
    writer.add_index("pages.by_key", layer["pages.key"][order], order)
    writer.add_filter("pages.by_key", layer["pages.key"])
    # A vocabulary's anchors are its users' own synonyms. An encyclopedia's are too loose to search among.
    searched = (kinds != schema.ANCHOR) | ((layer["pages.uses"] > 0) & holds.has_terms)
    order = order[searched[order]]
    bags = _root_bags(layer, language) if holds.has_terms else layer["pages.bag"]
    writer.add_index("pages.by_bag", bags[order], order)

    stems = Ragged(layer["pages.stems.starts"], layer["pages.stems"])
    stems = stems.where(~marked(stems.values, FILLER))
    order = order[np.argsort((WORD_COST * stems.sizes - np.log(ranks + 1e-3))[order], kind="stable")]
    postings = stems.take(order)
    writer.add_index("pages.by_stem", postings.values, order.astype(np.int32).repeat(postings.sizes))
    del postings
    batches = np.array_split(order, len(order) // NAME_BATCH + 1)
    write_lexicon(writer, map(language.split, map(Pages(layer).name, batches)))
    pages = base or Pages(writer.written())
    distinct, back = np.unique(stems.values, return_inverse=True)
    rarity = schema.rarity(pages.stem_counts(distinct), pages.size)
    writer.add("pages.weight", stems.totals(rarity[back]).astype(np.float32))


def _root_bags(layer: Layer, language: Language) -> Ints:
    pages = Pages(layer)
    batches = np.array_split(np.arange(pages.size), pages.size // ABSTRACT_BATCH + 1)
    return np.concatenate([words.bags(words.roots) for words in map(language.read, map(pages.name, batches))])


def _write_graph(writer: LayerWriter, layer: Layer, tables: Sequence[Entities]) -> None:
    """Write what each entity's columns say of other nodes. `tables` are the base, if there is one, and this layer."""
    own = tables[-1]
    behind = own.rows_of(layer["pages.entities"][_of_anchors(layer)])
    uses = np.bincount(behind[behind >= 0], layer["pages.counts"][behind >= 0], own.size)
    for base in tables[:-1]:
        rows = base.rows_of(layer["entities.id"])
        uses[rows >= 0] = np.maximum(uses[rows >= 0], base.uses(rows[rows >= 0]))
    writer.add("entities.uses", uses.astype(np.float32))

    linked = [(table.base, table.base["entities.links"].nonzero()[0]) for table in tables]
    keys, links = (
        np.concatenate([table[f"entities.{name}"][rows] for table, rows in linked])
        for name in ("link_key", "links")
    )
    links_of = looked_up(keys, links.clip(max=np.iinfo(np.uint16).max).astype(np.uint16), missing=1)
    neighbours = layer["entities.neighbours"]
    for part in np.array_split(neighbours, len(neighbours) // LINK_BATCH + 1):
        writer.add("entities.neighbour_links", links_of(part))
    writer.add_index(
        "entities.by_link_key", layer["entities.link_key"][linked[-1][1]].astype(np.int64), linked[-1][1]
    )

    _write_ends(writer, layer, np.lexsort((-uses, -layer["entities.pagerank"])))


def _write_ends(writer: LayerWriter, layer: Layer, order: Ints) -> None:
    """Index the names of a few words by their first and their last, and "Paris, Texas" by all before its comma."""
    sizes, marks, firsts = (
        layer["entities.name_size"],
        layer["entities.marks"],
        layer["entities.title.starts"],
    )
    has_comma = marks & schema.HAS_COMMA > 0
    short = order[((sizes > 1) & (sizes <= SHORTENED_WORDS) & (marks & schema.LOWER_CASE == 0))[order]]
    places = np.stack([firsts[short], firsts[short] + sizes[short] - 1], axis=1)
    kept = np.stack([np.ones(len(short), np.bool_), ~has_comma[short]], axis=1).ravel()
    writer.add_index("entities.by_end", layer["entities.title"][places.ravel()[kept]], short.repeat(2)[kept])
    headed = order[has_comma[order]]
    writer.add_index("entities.by_head", layer["entities.keys"][headed, 1], headed)
    firms = order[layer["entities.firm_key"][order] != 0]
    writer.add_index("entities.by_firm", layer["entities.firm_key"][firms], firms)


def _of_anchors(layer: Layer) -> Flags:
    """Return which places of the column `pages.entities` have a count."""
    has_counts = np.diff(layer["pages.counts.starts"]) > 0
    return np.repeat(has_counts, np.diff(layer["pages.entities.starts"]))


def _best_ranks(layer: Layer, tables: Sequence[Entities]) -> Floats:
    """Return the highest PageRank behind each page."""
    behind = Ragged(layer["pages.entities.starts"], layer["pages.entities"])
    ranks = np.zeros(len(behind.values), np.float32)
    for entities in tables:
        rows = entities.rows_of(behind.values)
        ranks[rows >= 0] = entities.pagerank(rows[rows >= 0])
    return maxima(behind.owners, ranks, len(behind))
