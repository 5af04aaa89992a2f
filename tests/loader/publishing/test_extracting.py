import numpy as np
import pytest

from linkwalk import SetupError
from linkwalk.kb.neo4j.extracts import extract_of, forget
from linkwalk_loader import generating
from linkwalk_loader.publishing import scores
from tests.support.graphs import SAMPLE, load, parts


def test_the_loaders_extract_is_the_one_that_neo4j_gives(database, kb):
    generation, _ = load(database, kb, SAMPLE)
    held = {name: np.array(values) for name, values in extract_of(database, generation).pages.base.items()}
    forget(database, generation)
    read = extract_of(database, generation).pages.base
    assert [name for name in held | read if not np.array_equal(held[name], read[name])] == []


def test_a_generation_that_neo4j_holds_otherwise_does_not_go_live(database, kb, monkeypatch):
    monkeypatch.setattr(scores.Scores, "write", lambda *_: None)
    with pytest.raises(SetupError, match="differ in 'pagerank'"):
        load(database, kb, SAMPLE)
    assert list(parts(database, kb).values()) == ["unused"]


def test_an_embedding_that_needs_the_machine_ends_before_writing_begins(database, kb, monkeypatch):
    events, embed, write = [], generating._embed, generating._write_graph
    monkeypatch.setattr(generating, "SHARED_MEMORY", 0)
    monkeypatch.setattr(generating, "_embed", lambda *given: (embed(*given), events.append("embedded"))[0])
    monkeypatch.setattr(generating, "_write_graph", lambda *given: events.append("writing") or write(*given))
    load(database, kb, SAMPLE)
    assert events == ["embedded", "writing"]
