"""A document's answer never depends on its batch."""

from dataclasses import replace
from random import Random

import pytest

from linkwalk import Document, Failure, Linker, Mention, Options
from linkwalk.linker import batching
from linkwalk.linker.batching import BATCH_CHARACTERS, batches
from linkwalk.linking.pieces import CHARACTERS
from tests.support.graphs import DBR, written
from tests.support.in_memory import in_memory

PARTS = [
    *"Page Plant Zeppelin Paris Texas Mercury Queen Google Jordan WHO Armstrong rome Seatle 東京 U.S.".split(),
    *["Jimmy Page", "Larry Page", "Lance Armstrong", "World Health Organization (WHO)", "Dorrit Pippen"],
    *["breast", "ovarian cancer", "hepatitis B", "C", "(+)-limonene", "TGF-beta3", "cancers of the lung"],
    *[
        "Mrs.",
        "Jr.",
        "and",
        "of",
        "the",
        "in",
        "met",
        "guitar",
        ",",
        ".",
        "\n",
        "(",
        "-",
        "<b>",
        "www.a.org/",
        "\0",
    ],
]
TERMS = [
    "breast cancer",
    "ovarian cancer",
    "lung cancer",
    "hepatitis B",
    "hepatitis C",
    "(+)-limonene",
    "TGFB3",
]


def random_document(random):
    text, mentions = "", []
    for part in random.choices(PARTS, k=random.choice([0, 1, 2, 5, 12, 40])):
        text += random.choice(["", " ", " ", " ", " "])
        if part[0].isupper() and random.random() < 0.5:
            mentions.append(Mention(start=len(text), end=len(text) + len(part)))
        text += part
    names = [text[mention.start : mention.end] for mention in mentions]
    return random.choice([
        Document(text), Document(text.lower()), Document(text, mentions), Document(text, mentions, detect=True),
        Document(mentions=names), Document(text, names), Document(text, [Mention(start=0, end=9999)], "bad"),
    ])  # fmt: skip


def untimed(results):
    return [result if isinstance(result, Failure) else replace(result, timings={}) for result in results]


def assert_independent(linker, documents, options):
    together = untimed(linker.link_many(documents, options))
    assert together == untimed(linker.link_many(documents, options, batch_size=1))
    assert together == untimed(linker.link_many(documents[::-1], options))[::-1]
    answered = [result for result in together if not isinstance(result, Failure)]
    assert len(answered) == sum(document.id != "bad" for document in documents)
    assert sum(bool(link.uri) for result in answered for link in result.mentions) > 10


@pytest.mark.parametrize(
    ("seed", "options"),
    [
        (0, Options()),
        (1, Options(explain=True, alternatives=3)),
        (2, Options(preset="fast")),
        (3, Options(preset="paper")),
    ],
)
def test_names_get_the_same_answer_in_any_batch(linker, seed, options):
    random = Random(seed)
    documents = [random_document(random) for _ in range(120)]
    documents[7] = Document("Page met them.", [Mention("them", entity=f"{DBR}Google"), "Page"])
    assert_independent(linker, documents, options)


def test_terms_get_the_same_answer_in_any_batch(tmp_path):
    rows = "".join(f"{number},{term}\n" for number, term in enumerate(TERMS))
    linker = Linker(in_memory(written(tmp_path / "terms.csv", f"id,name\n{rows}"), holds="terms"))
    random = Random(9)
    assert_independent(linker, [random_document(random) for _ in range(200)], Options())


def test_long_documents_get_the_same_answer_together(linker):
    texts = ["Jimmy Page sang. ", "Larry Page spoke. "]
    documents = [Document(text * 9 + "so it went on. " * (CHARACTERS // 14) + "Page left.") for text in texts]
    assert_independent(linker, documents, Options())
    assert [result.mentions[-1].label for result in linker.link_many(documents)] == [
        "Jimmy Page",
        "Larry Page",
    ]


def test_a_batch_is_bounded_in_characters():
    third, huge = "a" * (BATCH_CHARACTERS // 3), "a" * 2 * BATCH_CHARACTERS
    assert list(map(len, batches([third] * 4 + [huge, third], Options()))) == [3, 1, 1, 1]
    assert list(map(len, batches([third] * 2, Options(candidates=400)))) == [1, 1]


def test_a_slow_source_is_not_read_ahead_of(monkeypatch):
    monkeypatch.setattr(batching, "LIVE_SECONDS", 1000)
    assert list(map(len, batches(iter("a" * 9), Options()))) == [1, 2, 4, 2]
    monkeypatch.setattr(batching, "LIVE_SECONDS", -1)
    assert list(map(len, batches(iter("a" * 3), Options()))) == [1, 1, 1]


def test_a_source_that_fails_loses_no_earlier_document(linker):
    def documents():
        yield from ["Rome", "Lyon"]
        raise OSError("the disk has gone")

    results = linker.link_many(documents())
    assert [next(results).text, next(results).text] == ["Rome", "Lyon"]
    with pytest.raises(OSError, match="the disk"):
        next(results)
