"""The training data that is made from a knowledge base's links. The graphs are model-written."""

from random import Random

from linkwalk import Document, Entity, MemoryKnowledgeBase, Mention
from linkwalk.files.gold import Gold
from workshop.term_lists import VocabularyParts
from workshop.towns import with_namesakes


def marking(text, name, uri):
    start = text.index(name)
    return Gold(Document(text, [Mention(name, start, start + len(name))]), [[uri]])


def test_a_town_is_written_before_its_own_region():
    labels = {"a": "Tarnwick", "b": "Tarnwick", "n": "Norland", "s": "Sudland"}
    kb = MemoryKnowledgeBase(
        [Entity(*pair) for pair in labels.items()], [("a", "n"), ("b", "s")], popularity={"a": 1e4, "b": 1e4}
    )
    golds = list(
        with_namesakes(kb, [marking("We drove to Norland by night.", "Norland", "n")] * 20, Random(0))
    )
    pairs = set()
    for gold in golds:
        uris = [uris[0] for uris in gold.uris]
        assert [gold.document.text[mention.start : mention.end] for mention in gold.mentions] == list(
            map(labels.get, uris)
        )
        pairs |= set(zip(uris[::2], uris[1::2], strict=True))
    assert pairs == {("a", "n"), ("b", "s")}


def test_a_part_of_a_vocabulary_keeps_a_terms_own_parent():
    terms = [Entity(name, name) for name in ("bird", "fish", "pike", "wren")]
    kb = MemoryKnowledgeBase(terms, [("wren", "bird"), ("pike", "fish")], holds="terms")
    parts = VocabularyParts(kb, Random(0))
    samples = [parts.part([marking("A wren sang.", "wren", "wren")]) for _ in range(20)]
    parents = {parent for sample in samples for child, parent in sample.links if child == "wren"}
    assert parents == {"bird"}
