"""Gives entities, and a vocabulary's names, the text encoder's vectors."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from linkwalk.kb.neo4j.generation import Generation
from linkwalk.text.encoder import as_bytes, encoder_of
from linkwalk.text.names import without_qualifier

NODES = 4_000  # at once

Rows = Callable[..., list[list[Any]]]


def encode_nodes(rows: Rows, generation: Generation, ids: Sequence[int]) -> None:
    """Give nodes the text encoder's vectors. `rows` runs a query on the generation, in a transaction or not."""
    assert generation.text_encoder
    encoder = encoder_of(generation.text_encoder)
    found = rows("load/texts", ids=list(ids))[0][0]
    if entities := [(node, encoded_text(label, abstract)) for node, label, abstract, _ in found if label]:
        nodes, texts = zip(*entities, strict=True)
        rows("load/set_meanings", ids=nodes, meanings=as_bytes(encoder.encode(texts)))
    if names := [(node, name) for node, _, _, name in found if name and generation.encoded_names]:
        nodes, texts = zip(*names, strict=True)
        set_name_meanings(rows, dict(zip(nodes, as_bytes(encoder.encode(texts)), strict=True)))


def set_name_meanings(rows: Rows, meanings: Mapping[int, bytes]) -> None:
    """Store the encoder's vectors of some names, by their nodes."""
    vectors = [memoryview(meaning).cast("b").tolist() for meaning in meanings.values()]
    rows("load/set_name_meanings", ids=list(meanings), meanings=list(meanings.values()), vectors=vectors)


def encoded_text(label: str, abstract: str | None) -> str:
    """Return the text that an entity is encoded by. An encyclopedia's opening sentence has the name already."""
    return (
        abstract
        if abstract and abstract.startswith(label) and label == without_qualifier(label)
        else f"{label}. {abstract or ''}".strip(". ")
    )
