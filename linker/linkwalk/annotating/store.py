"""Reads texts from the user's database, and writes and removes all that linkwalk puts there."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import asdict, dataclass
from typing import Any, NamedTuple

from linkwalk.annotating.spool import Spool, spooled
from linkwalk.kb.neo4j.connection import Database, Transaction
from linkwalk.kb.neo4j.queries import Query, filled, quoted
from linkwalk_client.errors import InvalidInput, SetupError
from linkwalk_client.results import Entity

FORMAT = 1
DELETED_AT_ONCE = 10_000
UNSETTLED = ""  # a stamp that no text has, so that the next run links it again
_OWN_LABELS = ("LinkwalkAnnotated", "LinkwalkResource")  # each has a constraint of its name


@dataclass(frozen=True)
class Job:
    """The texts are in one property of the nodes with one label. To `Store.remove`, None stands for any."""

    kb: str
    label: str | None
    property: str | None


class Mention(NamedTuple):
    """`entity` is the element id of the user's node, or with `is_resource` the URI of a node that linkwalk makes."""

    start: int
    end: int
    text: str
    confidence: float
    entity: str
    is_resource: bool

    @property
    def key(self) -> tuple[int, int, str]:
        return self.start, self.end, self.entity


class Text(NamedTuple):
    """A node as it is now. `stamp` and `written` are from its record, which is missing where `stamp` is None."""

    node: str
    content: object
    stamp: str | None
    written: int | None
    mentions: Sequence[Mention]


class Annotation(NamedTuple):
    """What a text is to have. With no `stamp` its record goes, and the next run looks at it again.

    `names` has for each of the user's nodes the property that names it, and its value.
    """

    text: Text
    stamp: str | None
    mentions: Sequence[Mention]
    resources: Mapping[str, Entity]
    names: Mapping[str, tuple[str, object]]


class Store:
    def __init__(self, database: Database, job: Job) -> None:
        self._database = database
        self._job = job
        self._constrained: set[str] = set()
        if self._read("annotate/newest_format")[0][0] > FORMAT:
            raise SetupError(f"a newer linkwalk has annotated this graph with {job.kb!r}; upgrade linkwalk")

    def listed(self) -> AbstractContextManager[Spool]:
        """Yield the nodes to look at. A label and a property that neither a node nor a record has are refused."""
        label = quoted(self._job.label or "")
        if not self._read(filled("annotate/has_texts", LABEL=label)) and not self._has(
            "annotate/own_records"
        ):
            labels = [name for (name,) in self._read("graph/labels")]
            raise InvalidInput(
                f"--text-property: no {self._job.label} node has {self._job.property!r}"
                if self._job.label in labels
                else f"--label: no node has {self._job.label!r}; the labels are {', '.join(labels) or 'none'}"
            )
        return spooled(self._database, filled("annotate/text_ids", LABEL=label), **asdict(self._job))

    def texts(self, nodes: Sequence[str]) -> list[Text]:
        rows = self._read("annotate/texts", nodes=nodes, unsettled=UNSETTLED)
        return [Text._make([*fields, list(map(Mention._make, mentions))]) for *fields, mentions in rows]

    def write(self, annotations: Sequence[Annotation]) -> None:
        """Give texts their mentions and records, in one transaction."""
        resources = {uri: entity for one in annotations for uri, entity in one.resources.items()}
        self._constrain("record")
        if resources:
            self._constrain("resource")
        records = [
            {"node": one.text.node, "stamp": one.stamp, "mentions": len(one.mentions)} for one in annotations
        ]
        entities = [
            {"uri": uri, "name": one.label, "types": one.types} for uri, one in sorted(resources.items())
        ]

        def write(transaction: Transaction) -> None:
            job = asdict(self._job)
            transaction.rows("annotate/save_records", texts=records, format=FORMAT, **job)
            nodes = (
                dict(transaction.rows("annotate/save_resources", entities=entities, **job))
                if entities
                else {}
            )
            transaction.rows("annotate/delete_mentions", nodes=[one.text.node for one in annotations], **job)
            rows = [
                mention._asdict()
                | {"node": one.text.node, "entity": nodes.get(mention.entity, mention.entity)}
                | {"name": one.names.get(mention.entity)}
                for one in annotations
                for mention in one.mentions
            ]
            transaction.rows("annotate/save_mentions", mentions=rows, **job)

        self._database.retried(write, write=True)

    def remove_unused_resources(self) -> int:
        return self._delete("annotate/unused_resources", "annotate/delete_nodes")

    def remove(self, *, dry_run: bool) -> Counter[str]:
        """Delete the job's mentions, its records, and the resources and constraints that only those needed."""
        # The records go first, so that after a kill no text passes for linked.
        counts = Counter(
            texts=self._delete("annotate/own_records", None if dry_run else "annotate/delete_nodes")
        )
        counts["mentions"] = self._delete(
            "annotate/own_mentions", None if dry_run else "annotate/delete_relationships"
        )
        if not dry_run:
            counts["resources"] = self.remove_unused_resources()
            for label in _OWN_LABELS:
                if not self._read(filled("annotate/has_label", LABEL=label)):
                    self._change(filled("annotate/drop_constraint", NAME=label))
        return counts

    def _delete(self, listing: str, deleting: str | None) -> int:
        with spooled(self._database, listing, **asdict(self._job)) as found:
            for ids in found.batches(DELETED_AT_ONCE) if deleting else ():
                self._change(deleting or "", ids=ids)
            return found.count

    def _constrain(self, what: str) -> None:
        if what not in self._constrained:
            self._change(f"annotate/create_{what}_constraint")
            self._constrained.add(what)

    def _has(self, listing: str) -> bool:
        return self._database.retried(
            lambda transaction: any(transaction.stream(listing, **asdict(self._job)))
        )

    def _read(self, query: Query, **parameters: Any) -> list[list[Any]]:
        return self._database.retried(self._asking(query, parameters))

    def _change(self, query: Query, **parameters: Any) -> None:
        self._database.retried(self._asking(query, parameters), write=True)

    def _asking(
        self, query: Query, parameters: Mapping[str, Any]
    ) -> Callable[[Transaction], list[list[Any]]]:
        return lambda transaction: transaction.rows(query, **asdict(self._job), **parameters)
