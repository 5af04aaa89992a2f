"""Reads texts from the user's database, and writes and removes all that linkwalk puts there."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import asdict, dataclass
from typing import Any, NamedTuple

from linkwalk.annotating.mentions import Mention, difference
from linkwalk.annotating.spool import Spool, spooled
from linkwalk.kb.neo4j.connection import Database, Transaction
from linkwalk.kb.neo4j.frameworks import recognised
from linkwalk.kb.neo4j.queries import Query, filled, quoted
from linkwalk_client.errors import InvalidInput, SetupError
from linkwalk_client.results import Entity

FORMAT = 2
USUAL_TYPE, OWN_TYPE = "MENTIONS", "LINKWALK_MENTIONS"
DELETED_AT_ONCE = 10_000
UNSETTLED = ""  # a stamp that no text has, so that the next run links it again
_WRITTEN = ["linkwalk", "property", "start", "end", "text", "confidence"]  # any other property is the user's
_OWN_LABELS = ("LinkwalkAnnotated", "LinkwalkResource")  # each has a constraint of its name


@dataclass(frozen=True)
class Job:
    """The texts are in one property of the nodes with one label. To `Store.remove`, None stands for any.

    `same` is a property in which a text and its entities agree, and `relationship` the type that is written.
    """

    kb: str
    label: str | None
    property: str | None
    same: str = ""
    relationship: str = USUAL_TYPE


class Text(NamedTuple):
    """A node as it is now. `stamp` and `written` are from its record, which is missing where `stamp` is None."""

    node: str
    content: object
    stamp: str | None
    written: int | None
    tenant: object  # its value of the job's property `same`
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


def job_for(
    transaction: Transaction,
    kb: str,
    label: str | None,
    text_property: str | None,
    same: str,
    relationship: str,
) -> Job:
    """Return a job in which the graph's framework, and what earlier runs wrote, settle all that is left empty."""
    framework = recognised(transaction)
    if framework:
        label = label or framework.text_label
        text_property = text_property or (framework.text_property if label == framework.text_label else None)
        same = same or framework.tenant
    if not label:
        raise InvalidInput("name the nodes that hold the texts, as in --label Chunk")
    text_property = text_property or "text"
    earlier = transaction.rows("annotate/last_settings", kb=kb, label=label, property=text_property)
    earlier_same, earlier_type = earlier[0] if earlier else ("", USUAL_TYPE)
    if not relationship and earlier_type == USUAL_TYPE:
        is_the_frameworks = framework and framework.writes_mentions
        is_taken = is_the_frameworks or transaction.rows("annotate/has_others_mentions")
        relationship = OWN_TYPE if is_taken else USUAL_TYPE
    return Job(kb, label, text_property, same or earlier_same, relationship or earlier_type)


class Store:
    """The user's database, as one job sees it."""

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
        order = "ORDER BY tenant" if self._job.same else ""
        return spooled(
            self._database, filled("annotate/text_ids", LABEL=label, SORTED=order), **asdict(self._job)
        )

    def retype(self, *, dry_run: bool) -> int:
        """Give the job's type to the mentions that it wrote under another, and return their number."""
        listing = filled("annotate/mentions_of_other_types", LABEL=quoted(self._job.label or ""))
        return self._delete(listing, None if dry_run else self._typed("annotate/retype_mentions"))

    def _typed(self, name: str) -> Query:
        return filled(name, RELATIONSHIP=quoted(self._job.relationship))

    def texts(self, nodes: Sequence[str]) -> list[Text]:
        """Return these nodes' texts, records and mentions."""
        return self._database.retried(lambda transaction: self._texts(transaction, nodes))

    def write(self, annotations: Sequence[Annotation]) -> None:
        """Give texts their mentions and records, in one transaction. A mention that stays keeps its relationship."""
        self._constrain("record")
        if any(annotation.resources for annotation in annotations):
            self._constrain("resource")
        self._database.retried(lambda transaction: self._write(transaction, annotations), write=True)

    def _write(self, transaction: Transaction, annotations: Sequence[Annotation]) -> None:
        job = asdict(self._job)
        records = [
            {"node": annotation.text.node, "stamp": annotation.stamp, "mentions": len(annotation.mentions)}
            for annotation in annotations
        ]
        transaction.rows("annotate/save_records", texts=records, format=FORMAT, **job)
        # They are read again under the records' locks, since another run may have written meanwhile.
        stored = {
            text.node: text.mentions for text in self._texts(transaction, [row["node"] for row in records])
        }
        resource_nodes = self._save_resources(transaction, annotations)
        kept, added, removed = [], [], []
        for annotation in annotations:
            change = difference(stored[annotation.text.node], annotation.mentions)
            kept += [mention._asdict() for mention in change.kept]
            removed += [mention.relationship for mention in change.removed]
            for mention in change.added:
                ends = {
                    "node": annotation.text.node,
                    "entity": resource_nodes.get(mention.entity, mention.entity),
                }
                added.append(mention._asdict() | ends | {"name": annotation.names.get(mention.entity)})
        transaction.rows(
            self._typed("annotate/save_mentions"), kept=kept, added=added, removed=removed, **job
        )

    def _texts(self, transaction: Transaction, nodes: Sequence[Any]) -> list[Text]:
        rows = transaction.rows(
            "annotate/texts", nodes=nodes, unsettled=UNSETTLED, written=_WRITTEN, **asdict(self._job)
        )
        return [Text._make([*fields, list(map(Mention._make, mentions))]) for *fields, mentions in rows]

    def _save_resources(self, transaction: Transaction, annotations: Sequence[Annotation]) -> dict[str, str]:
        """Make a node for each entity that has none in the user's graph, and return their element ids by URI."""
        resources = {
            uri: entity for annotation in annotations for uri, entity in annotation.resources.items()
        }
        if not resources:
            return {}
        entities = [
            {"uri": uri, "name": entity.label, "types": entity.types}
            for uri, entity in sorted(resources.items())
        ]
        return dict(transaction.rows("annotate/save_resources", entities=entities, **asdict(self._job)))

    def remove_unused_resources(self) -> int:
        """Delete the resources that nothing is tied to, and return their number."""
        return self._delete("annotate/unused_resources", "annotate/delete_nodes")

    def remove(self, *, dry_run: bool) -> Counter[str]:
        """Delete the job's mentions, its records, and the resources and constraints that only those needed."""
        counts: Counter[str] = Counter()
        counts["with own properties"] = self._delete("annotate/own_mentions", None, written=_WRITTEN)
        # The records go first, so that after a kill no text passes for linked.
        counts["texts"] = self._delete("annotate/own_records", None if dry_run else "annotate/delete_nodes")
        deleting = None if dry_run else "annotate/delete_relationships"
        counts["mentions"] = self._delete("annotate/own_mentions", deleting, written=None)
        if not dry_run:
            counts["resources"] = self.remove_unused_resources()
            for label in _OWN_LABELS:
                if not self._read(filled("annotate/has_label", LABEL=label)):
                    self._change(filled("annotate/drop_constraint", NAME=label))
        return counts

    def _delete(self, listing: Query, deleting: Query | None, **parameters: Any) -> int:
        """Count what one query lists, and delete it with the other, if that is given."""
        with spooled(self._database, listing, **asdict(self._job), **parameters) as found:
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
