"""The server's work on a batch of documents."""

import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from linkwalk.linker.batching import MENTION_CHARACTERS, size_of
from linkwalk.linker.linker import Linker
from linkwalk.linker.request import Request
from linkwalk.linking.settings import settings_of
from linkwalk.runtime.clock import Deadline
from linkwalk.runtime.workers import Workers
from linkwalk_client.documents import Document
from linkwalk_client.errors import InvalidInput
from linkwalk_client.options import Options
from linkwalk_client.results import LinkedDocument
from linkwalk_server.metrics import Metrics, Tally

# About a twentieth of a second, which is the most that a short call waits behind one.
BATCH_CHARACTERS = 25_000
LONG_SEARCH = 60_000
EAGER_SEARCH = 400  # of one mention; twice any preset's, so a guess at a text's mentions cannot be far out

# Makes the reply where the document was linked, which spares the server's own process the work.
Renderer = Callable[[Request, LinkedDocument], Any]


def is_long(document: Document, options: Options) -> bool:
    """Return whether a document is too much work to stand in a queue before short ones."""
    settings = settings_of(options)
    mentions = len(document.mentions or ()) + len(document.text) // MENTION_CHARACTERS
    return (
        size_of(document, options) > BATCH_CHARACTERS
        or settings.search_work(mentions + 1) > LONG_SEARCH
        or settings.search_work(1) > EAGER_SEARCH
    )


@dataclass(frozen=True)
class Linking:
    """Links documents, in one of the `workers` if there are any. Equal ones share their batches."""

    linker: Linker
    workers: Workers[Linker] | None
    metrics: Metrics
    kb: str
    options: Options
    render: Renderer

    def __call__(self, documents: Sequence[Document], deadline: Deadline) -> list[Any]:
        """Return each document's reply, or its error."""
        work = partial(_link, self.kb, self.linker.catalog.default_kb, documents, self.options, self.render)
        replies, tallies = self.workers.run(work, deadline) if self.workers else work(self.linker, deadline)
        for tally in tallies:
            self.metrics.record_document(tally)
        return replies


def _link(
    kb: str,
    default_kb: str | None,
    documents: Sequence[Document],
    options: Options,
    render: Renderer,
    linker: Linker,
    deadline: Deadline,
) -> tuple[list[Any], list[Tally]]:
    """`default_kb` is the one that the server keeps to, which a worker may never have seen alone."""
    catalog = linker.catalog
    catalog.default_kb = default_kb or catalog.default_kb
    replies: list[Any] = []
    tallies = []
    with linker.request(kb, deadline, is_brief=True) as request:
        for linked in request.link_each(documents, options):
            if isinstance(linked, InvalidInput):
                replies.append(linked)
                continue
            replies.append(render(request, linked))
            count = sum(link.uri is not None for link in linked.mentions)
            unlinked = len(linked.mentions) - count
            tallies.append(Tally(linked.timings, count, unlinked, os.getpid(), catalog.cache.figures()))
    return replies, tallies
