"""What an import takes from a gold document, and how to see a knowledge base as if it had not."""

import hashlib
from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np

from linkwalk.files.gold import Gold
from linkwalk.kb.base import KnowledgeBase
from linkwalk.kb.indexing import altered_pages
from linkwalk.kb.rows import PageRow
from linkwalk.kb.schema import ANCHOR, Entities
from linkwalk.linking.spans.abbreviations import abbreviations
from linkwalk.text.names import normalise
from linkwalk.text.phrases import texts_holding

NAMESAKES = 1000


def digest(gold: Gold) -> str:
    """Return a short hash of a document's text."""
    return hashlib.blake2b(gold.document.text.encode(), digest_size=6).hexdigest()


def marked_names(gold: Gold) -> Iterator[tuple[str, str]]:
    """Yield each marked name with its entity. An abbreviation that the text defines counts for its long form too."""
    defined = abbreviations(gold.document.text)
    for mention, uris in zip(gold.mentions, gold.uris, strict=True):
        for name in filter(None, (mention.text, defined.get(mention.text))):
            yield from ((name, uri) for uri in uris[:1])


def unmarked_text(gold: Gold) -> str:
    """Return the judged text of a document, with its mentions blanked out."""
    letters = list(gold.document.text)
    (first, last) = gold.scored or (0, len(gold.document.text))
    for start, end in (
        *gold.unscored,
        *((mention.start or 0, mention.end or 0) for mention in gold.mentions),
    ):
        letters[start:end] = "\n" * len(letters[start:end])
    return "".join(letters[first:last])


def without_examples(kb: KnowledgeBase, golds: Sequence[Gold]) -> KnowledgeBase:
    """Return the knowledge base less the counts that these documents gave it, so that fitting on them is not misled."""
    named = [pair for gold in golds for pair in marked_names(gold)]
    rows = kb.entities_at([uri for _, uri in named])
    nodes = kb.entities.id(rows.clip(0)).tolist()
    uses = Counter(
        (normalise(name), node) for (name, _), node, row in zip(named, nodes, rows, strict=True) if row >= 0
    )
    known = np.unique(kb.pages.key(kb.pages.all_rows()))
    unmarked = np.bincount(
        texts_holding(kb.about.language.read(list(map(unmarked_text, golds))), known), minlength=len(known)
    )
    keys = np.union1d(known[unmarked > 0], kb.about.language.read([name for name, _ in uses]).name_keys)
    pages = kb.pages.by_key(keys, NAMESAKES)[1]
    pages = pages[kb.pages.kind(pages) == ANCHOR]
    ids = kb.pages.id(pages)
    places = known.searchsorted(kb.pages.key(pages))
    phrase_counts = dict(zip(ids.tolist(), unmarked.take(places, mode="clip").tolist(), strict=True))

    def less(row: PageRow) -> PageRow | None:
        if row.id not in phrase_counts:
            return row
        left = {
            node: count - uses[row.name, node] for node, count in zip(row.entities, row.counts, strict=True)
        }
        left = {node: count for node, count in left.items() if count > 0}
        seen = row.seen - phrase_counts[row.id] - sum(row.counts) + sum(left.values())
        return (
            row._replace(entities=list(left), counts=list(left.values()), seen=seen)
            if left or seen > 0
            else None
        )

    base = kb.entities.base
    given = np.bincount(rows[(rows >= 0) & (rows < kb.entities.size)], minlength=kb.entities.size)
    left = np.maximum(base["entities.uses"] - given, 0).astype(np.float32)
    return kb.with_tables(
        altered_pages(kb, pages, less), Entities({**base, "entities.uses": left}, kb.entities.patch)
    )
