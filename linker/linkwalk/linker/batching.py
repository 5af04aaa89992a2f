"""Gathers documents into batches, which are bounded in characters so that memory is too."""

import time
from collections.abc import Iterable, Iterator, Sized
from operator import length_hint

from linkwalk_client.documents import Document
from linkwalk_client.options import Options
from linkwalk_client.results import Failure

BATCH_CHARACTERS = 150_000  # a larger batch is no faster on prose, and takes more memory
BATCH_DOCUMENTS = 500
LEAST_CHARACTERS = 50  # even an empty document is some work
MENTION_CHARACTERS = 100  # of plain text, which are about as much work as one given mention
USUAL_CANDIDATES = 40
LIVE_SECONDS = 0.1  # a source that takes so long over a document is waiting for it to arrive


def size_of(document: Document | Failure, options: Options) -> int:
    """Return a document's work, in characters of plain text under the default options."""
    if isinstance(document, Failure):
        return LEAST_CHARACTERS
    characters = (
        length_hint(document.text)
        + length_hint(document.context)
        + MENTION_CHARACTERS * length_hint(document.mentions)
    )
    characters = max(characters, LEAST_CHARACTERS)
    return characters * max((options.candidates or 0) // USUAL_CANDIDATES, 1)


def batches(
    documents: Iterable[Document | str | Failure], options: Options, most: int = BATCH_DOCUMENTS
) -> Iterator[list[Document | Failure]]:
    """Yield the documents in order, at `most` so many at a time.

    A source of unknown length is read ahead only as far as it has proved quick: its batches double from one document,
    and start again after a wait. If it fails, the documents that it has given are yielded first.
    """
    wanted = most if isinstance(documents, Sized) else 1
    batch: list[Document | Failure] = []
    characters = 0
    asked = time.monotonic()
    try:
        for given in documents:
            if time.monotonic() - asked > LIVE_SECONDS:
                wanted = 1
            document = Document(given) if isinstance(given, str) else given
            size = size_of(document, options)
            if batch and characters + size > BATCH_CHARACTERS:
                yield batch
                batch, characters = [], 0
            batch.append(document)
            characters += size
            if len(batch) >= wanted:
                yield batch
                batch, characters = [], 0
                wanted = min(2 * wanted, most)
            asked = time.monotonic()
    except Exception:
        yield from filter(None, [batch])
        raise
    yield from filter(None, [batch])
