import numpy as np
import pytest

from linkwalk import SetupError
from linkwalk.kb.neo4j.extracts import extract_of, forget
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
