"""Goes through the texts of a job: links those that have changed, and stores the mentions a batch at a time."""

import time
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from hashlib import blake2b
from importlib.metadata import version
from itertools import groupby

from linkwalk.annotating.mentions import Mention, difference
from linkwalk.annotating.store import FORMAT, UNSETTLED, Annotation, Job, Store, Text, job_for
from linkwalk.annotating.targets import Targets
from linkwalk.kb.conditions import keeping_only
from linkwalk.kb.neo4j.connection import Database
from linkwalk.kb.neo4j.directory import GenerationDirectory
from linkwalk.kb.neo4j.generation import Generation
from linkwalk.kb.neo4j.knowledge_base import Neo4jKnowledgeBase
from linkwalk.kb.neo4j.own_graph import graph_database
from linkwalk.linker.linker import Linker
from linkwalk.linker.processes import link_all
from linkwalk_client.documents import Document
from linkwalk_client.errors import InvalidInput
from linkwalk_client.options import Options
from linkwalk_client.results import Entity, Failure, LinkedDocument

READ_AT_ONCE = 200
WRITTEN_AT_ONCE = 5_000  # texts and mentions
WRITE_SECONDS = 5.0  # the most work that a kill can lose


def _nothing(*_: object) -> None:
    """Stand in for a listener that the caller has no use for."""


@dataclass(frozen=True)
class Listeners:
    """What a run tells its caller as it goes."""

    progress: Callable[[int, int], None] = _nothing  # the nodes looked at, and all that there are
    result: Callable[[LinkedDocument | Failure], None] = _nothing  # its id is the node's element id
    # A node, a mention, and whether it is added or removed.
    change: Callable[[str, Mention, bool], None] = _nothing


@dataclass
class Annotator:
    """Links the texts of the user's graph, and stores their mentions there.

    With `everything`, unchanged texts are linked too, for the listeners alone. `counts` says what was done.
    """

    make_linker: Callable[[], Linker]
    options: Options
    processes: int
    dry_run: bool = False
    everything: bool = False
    listeners: Listeners = field(default_factory=Listeners)
    counts: Counter[str] = field(default_factory=Counter)

    def run(
        self, label: str | None, text_property: str | None, same: str = "", relationship: str = ""
    ) -> Job:
        """Annotate the texts in one property of the nodes with one label, and return what `job_for` made of that."""
        with self.make_linker() as linker:
            generation, state = _state_of(linker, self.options)
            settings = linker.catalog.database.settings
        with graph_database(settings) as database, Database(settings) as own_database:
            job = database.retried(
                lambda transaction: job_for(
                    transaction, generation.kb, label, text_property, same, relationship
                )
            )
            store = Store(database, job)
            with store.listed() as nodes:
                directory = GenerationDirectory(own_database, generation.id)
                targets = Targets(database, generation, directory, job.same if generation.graph else "")
                if same and not targets.by_tenant.keys() - {repr(None)}:
                    raise InvalidInput(f"--same: no node that {job.kb!r} was imported from has {same!r}")
                self.counts["retyped"] += store.retype(dry_run=self.dry_run)
                texts = (text for batch in nodes.batches(READ_AT_ONCE) for text in store.texts(batch))
                for batch in _batches(self._by_tenant(self._counted(texts, nodes.count), state, targets)):
                    self._note(batch)
                    if not self.dry_run:
                        store.write(batch)
            if not self.dry_run:
                store.remove_unused_resources()
        return job

    def _by_tenant(self, texts: Iterable[Text], state: bytes, targets: Targets) -> Iterator[Annotation]:
        """Link each tenant's texts against its own entities alone, so that another's namesakes do not compete."""
        if not targets.same:
            yield from self._annotations(texts, state, targets, self.make_linker)
            return
        for tenant, own_texts in groupby(texts, lambda text: repr(text.tenant)):
            make_linker = partial(_keeping_to, self.make_linker, targets.by_tenant.get(tenant, []))
            own_state = blake2b(f"{targets.same} {tenant}".encode(), key=state, digest_size=32).digest()
            yield from self._annotations(own_texts, own_state, targets, make_linker)

    def _counted(self, texts: Iterable[Text], total: int) -> Iterator[Text]:
        for done, text in enumerate(texts, 1):
            yield text
            self.listeners.progress(done, total)

    def _annotations(
        self, texts: Iterable[Text], state: bytes, targets: Targets, make_linker: Callable[[], Linker]
    ) -> Iterator[Annotation]:
        """Yield what each text is to have, where that may differ from what it has."""
        waiting: deque[tuple[Text, str | None, bool]] = deque()

        def documents() -> Iterator[Document | Failure]:
            for text in texts:
                stamp = None if text.content is None else _stamp(state, text.content)
                is_current = text.stamp == stamp and (text.written or 0) == len(text.mentions)
                self.counts["unchanged"] += is_current and stamp is not None
                if not is_current or (self.everything and stamp):
                    waiting.append((text, stamp, is_current))
                    yield _document(text)

        for result in link_all(make_linker, documents(), replace(self.options, details=True), self.processes):
            text, stamp, is_current = waiting.popleft()
            self.listeners.result(result)
            if isinstance(result, Failure):
                self.counts["refused"] += 1
                yield Annotation(text, None, (), {}, {})
            elif not is_current:
                self.counts["linked" if stamp else "gone"] += 1
                yield self._annotation(text, stamp, result, targets)

    def _annotation(
        self, text: Text, stamp: str | None, linked: LinkedDocument, targets: Targets
    ) -> Annotation:
        mentions, resources = [], {}
        names: dict[str, tuple[str, object]] = {}
        for link in linked.mentions:
            if not link.uri:
                continue
            is_from_graph = targets.is_from_graph(link)
            node = targets.node_of(link)
            # A merge has joined two tenants' entities.
            if node and targets.same and node.tenant != text.tenant:
                continue
            if node:
                names[node.element] = node.named_by
            elif is_from_graph:
                self.counts["deleted entities"] += 1
                stamp = UNSETTLED  # the node may be made again
                continue
            else:
                resources[link.uri] = Entity(link.uri, link.label or "", link.types)
            entity = node.element if node else link.uri
            confidence = round(link.confidence, 3)
            mentions.append(Mention(link.start or 0, link.end or 0, link.text, confidence, entity, not node))
        return Annotation(text, stamp, mentions, resources, names)

    def _note(self, annotations: Iterable[Annotation]) -> None:
        for annotation in annotations:
            change = difference(annotation.text.mentions, annotation.mentions)
            self.counts.update(removed=len(change.removed), added=len(change.added))
            for mention in change.removed:
                self.counts["with own properties"] += mention.has_own_properties
                self.listeners.change(annotation.text.node, mention, False)
            for mention in change.added:
                self.listeners.change(annotation.text.node, mention, True)


def _keeping_to(make_linker: Callable[[], Linker], uris: Sequence[str]) -> Linker:
    linker = make_linker()
    linker.view = partial(keeping_only, uris=uris)
    return linker


def _state_of(linker: Linker, options: Options) -> tuple[Generation, bytes]:
    """Return the live generation, and a digest of all but a text that its links depend on."""
    with linker.request() as request:
        assert isinstance(request.kb, Neo4jKnowledgeBase)
        generation, model = request.kb.generation, request.method(options).model
    state = FORMAT, version("linkwalk"), generation.scope, generation.corrections, options, model.stored()
    return generation, blake2b(repr(state).encode(), digest_size=32).digest()


def _stamp(state: bytes, content: object) -> str:
    return blake2b(repr(content).encode(), key=state, digest_size=16).hexdigest()


def _document(text: Text) -> Document | Failure:
    if text.content is None or isinstance(text.content, str):
        return Document(text.content or "", id=text.node)
    return Failure(text.node, f"the property is no text, but a {type(text.content).__name__}")


def _batches(annotations: Iterable[Annotation]) -> Iterator[list[Annotation]]:
    batch, size, started = [], 0, time.monotonic()
    for annotation in annotations:
        batch.append(annotation)
        size += 1 + len(annotation.mentions)
        if size >= WRITTEN_AT_ONCE or time.monotonic() - started > WRITE_SECONDS:
            yield batch
            batch, size, started = [], 0, time.monotonic()
    if batch:
        yield batch
