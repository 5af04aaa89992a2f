"""Reads documents and writes answers as NIF, the Turtle vocabulary of GERBIL and of many gold sets."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from urllib.parse import quote

from pyoxigraph import Literal, NamedNode, RdfFormat, Triple, parse, serialize

from linkwalk_client.documents import Document, Mention
from linkwalk_client.errors import InvalidInput
from linkwalk_client.results import LinkedDocument

NIF = "http://persistence.uni-leipzig.org/nlp2rdf/ontologies/nif-core#"
ITS = "http://www.w3.org/2005/11/its/rdf#"
XSD = "http://www.w3.org/2001/XMLSchema#"
TYPE = "http://www.w3.org/1999/02/22-rdf-syntax-ns#type"
# GERBIL counts an IRI outside the knowledge base as "no entity", and a missing link as no answer.
NO_ENTITY = "http://aksw.org/notInWiki/"
_IRI_SIGNS = "%/:?#@!$&'()*+,;=~"


def read_nif(turtle: bytes) -> list[tuple[Document, list[list[str]]]]:
    """Return each context as a document with its mentions in order, and the IRIs that each mention is linked to."""
    about: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    try:
        for quad in parse(
            turtle.decode("utf-8-sig"), RdfFormat.TURTLE, base_iri="urn:linkwalk:/", lenient=True
        ):
            if isinstance(quad.object, NamedNode | Literal):
                about[getattr(quad.subject, "value", "")][quad.predicate.value].append(quad.object.value)
    except (SyntaxError, UnicodeDecodeError, MemoryError) as error:
        raise InvalidInput(f"not NIF in UTF-8 Turtle: {error}") from error
    spans: dict[str, dict[tuple[int, int], list[str]]] = {
        iri: {} for iri in about if f"{NIF}isString" in about[iri]
    }
    if not spans:
        raise InvalidInput("no resource has nif:isString, so there is no document")
    for iri, values in about.items():
        if iri in spans or f"{NIF}referenceContext" not in values or _is_structure(values):
            continue
        context = values[f"{NIF}referenceContext"][0]
        if context not in spans:
            raise InvalidInput(f"<{iri}>: its nif:referenceContext has no nif:isString")
        try:
            span = int(values[f"{NIF}beginIndex"][0]), int(values[f"{NIF}endIndex"][0])
        except (IndexError, ValueError) as error:
            raise InvalidInput(f"<{iri}>: needs whole numbers as nif:beginIndex and nif:endIndex") from error
        spans[context].setdefault(span, []).extend(values[f"{ITS}taIdentRef"])
    return [
        (
            Document(
                about[iri][f"{NIF}isString"][0], [Mention(start=a, end=b) for a, b in sorted(found)], iri
            ),
            [found[span] for span in sorted(found)],
        )
        for iri, found in spans.items()
    ]


def _is_structure(values: dict[str, list[str]]) -> bool:
    """Return whether a NIF resource is a part of the text's structure.

    Sentences and paragraphs have offsets too, and are not mentions.
    """
    return any(
        f"{NIF}{kind}" in values.get(TYPE, ()) for kind in ("Sentence", "Paragraph", "Section", "Title")
    )


def write_nif(linked: LinkedDocument, number: int = 0) -> str:
    """Return the Turtle for one document, named by `number` if it has no id. Outputs can be joined end to end."""
    linked = replace(linked, id=linked.id or f"unnamed-{number}")
    prefixes = {"nif": NIF, "itsrdf": ITS, "xsd": XSD}
    return (serialize(_triples(linked), format=RdfFormat.TURTLE, prefixes=prefixes) or b"").decode()


def _triples(linked: LinkedDocument) -> Iterator[Triple]:
    def string(node: NamedNode, kind: str, start: int, end: int) -> Iterator[Triple]:
        for name in (kind, "String", "RFC5147String"):
            yield Triple(node, NamedNode(TYPE), NamedNode(NIF + name))
        for name, offset in (("beginIndex", start), ("endIndex", end)):
            yield Triple(
                node,
                NamedNode(NIF + name),
                Literal(str(offset), datatype=NamedNode(f"{XSD}nonNegativeInteger")),
            )

    context = _iri(linked.id, "urn:linkwalk:document:", f"#char=0,{len(linked.text)}")
    yield from string(context, "Context", 0, len(linked.text))
    yield Triple(context, NamedNode(f"{NIF}isString"), Literal(linked.text))
    base, _, fragment = context.value.partition("#")
    # Documents whose ids differ only in the fragment must not share phrases.
    stem = f"{base}#" if fragment in ("", f"char=0,{len(linked.text)}") else f"{context.value};"
    for link in linked.mentions:
        if link.start is None or link.end is None or not linked.text:
            raise InvalidInput("NIF needs the text and each mention's offsets; use --format jsonl")
        phrase = NamedNode(f"{stem}char={link.start},{link.end}")
        if phrase == context:  # a mention that is the whole text must not be taken for the document
            phrase = NamedNode(f"{phrase.value};phrase")
        yield from string(phrase, "Phrase", link.start, link.end)
        yield Triple(phrase, NamedNode(f"{NIF}anchorOf"), Literal(link.text))
        yield Triple(phrase, NamedNode(f"{NIF}referenceContext"), context)
        if link.uri:
            yield Triple(phrase, NamedNode(f"{ITS}taIdentRef"), _iri(link.uri, "urn:linkwalk:entity:"))
            yield Triple(phrase, NamedNode(f"{ITS}taConfidence"), Literal(link.confidence))
        else:
            no_entity = NamedNode(NO_ENTITY + quote("_".join(link.text.split()), ""))
            yield Triple(phrase, NamedNode(f"{ITS}taIdentRef"), no_entity)


def _iri(name: str, prefix: str, suffix: str = "") -> NamedNode:
    """Return the name itself where it is an IRI or can be escaped into one, and otherwise the name under a prefix."""
    for spelling in (name, quote(name, _IRI_SIGNS)):
        try:
            return NamedNode(spelling)
        except ValueError:
            continue
    return NamedNode(prefix + quote(name, "") + suffix)
