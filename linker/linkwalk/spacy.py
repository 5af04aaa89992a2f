"""The spaCy component: `nlp.add_pipe("linkwalk")`, after whatever sets `doc.ents`."""

import os
from collections.abc import Iterable, Iterator
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc, Span
from spacy.util import minibatch

import linkwalk
from linkwalk import Document, Failure, InvalidInput, Link, Mention, Options
from linkwalk_client import limits

# On import, since with several processes the one that reads the results links nothing.
Span.set_extension("link_confidence", default=None, force=True)
Span.set_extension("link_details", default=None, force=True)


@Language.factory(
    "linkwalk",
    default_config={"kb": None, "server": None, "options": {}, "types": {}},
    requires=["doc.ents"],
    assigns=["token.ent_kb_id"],
)
def make_component(
    nlp: Language,
    name: str,
    kb: str | None,
    server: str | None,
    options: dict[str, Any],
    types: dict[str, str],
) -> "Component":
    """Make the spaCy component.

    `options` are the fields of `Options`. `types` maps an entity label to a type filter: PERSON to person.
    """
    return Component(kb, server, Options(**options), types)


class Component:
    """Sets `kb_id_`, which is empty for no link, `span._.link_confidence` and, under `details`, `span._.link_details`.

    It connects on first use, so a pipeline can be saved, loaded and sent to other processes.
    """

    SKIPPED = frozenset({"CARDINAL", "DATE", "MONEY", "ORDINAL", "PERCENT", "QUANTITY", "TIME"})

    def __init__(self, kb: str | None, server: str | None, options: Options, types: dict[str, str]) -> None:
        self._kb, self._server, self._options, self._types = kb, server, options, types
        # By process: a forked child must neither use its parent's connections nor close them.
        self._linkers: dict[int, linkwalk.Linker | linkwalk.Client] = {}

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_linkers": {}}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, _linkers={})

    def __call__(self, doc: Doc) -> Doc:
        return next(self.pipe([doc]))

    def pipe(self, docs: Iterable[Doc], batch_size: int = 64) -> Iterator[Doc]:
        """Link spaCy documents. A batch is one stream to the server."""
        if os.getpid() not in self._linkers:
            self._linkers[os.getpid()] = (
                linkwalk.Client(self._server, self._kb) if self._server else linkwalk.Linker(self._kb)
            )
        linker = self._linkers[os.getpid()]
        for batch in minibatch(docs, batch_size):
            names = [[span for span in doc.ents if self._is_name(span)] for doc in batch]
            documents = [
                Document(doc.text, list(map(self._mention, spans)))
                for doc, spans in zip(batch, names, strict=True)
            ]
            for doc, spans, result in zip(
                batch, names, linker.link_many(documents, self._options), strict=True
            ):
                if isinstance(result, Failure):
                    raise InvalidInput(f"the document that begins {doc.text[:40]!r}: {result.error}")
                for span, link in zip(spans, result.mentions, strict=True):
                    _annotate(span, link)
                yield doc

    def _is_name(self, span: Span) -> bool:
        return span.label_ not in self.SKIPPED and len(span.text) <= limits.MENTION_CHARACTERS

    def _mention(self, span: Span) -> Mention:
        return Mention(start=span.start_char, end=span.end_char, type=self._types.get(span.label_))


def _annotate(span: Span, link: Link) -> None:
    for token in span:
        token.ent_kb_id_ = link.uri or ""
    span.kb_id_ = link.uri or ""  # an extension's value is stored under the span's ids
    span._.link_confidence = link.confidence
    if link.types or link.description or link.same_as:
        span._.link_details = {
            "types": list(link.types),
            "description": link.description,
            "same_as": list(link.same_as),
        }
