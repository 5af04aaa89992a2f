import pytest
from hypothesis import given
from hypothesis import strategies as st
from pynif import NIFCollection

from linkwalk import InvalidInput, Link, LinkedDocument
from linkwalk.files.gold import read_gold
from linkwalk.files.nif import read_nif, write_nif


def test_pynif_reads_what_is_written():
    links = Link("Zürich", 3, 9, "http://example.org/Zürich city", "Zürich", 0.75), Link("A B", 12, 15)
    linked = LinkedDocument("http://example.org/d#char=0,15", '🎸 "Zürich"\r\nA B', links)
    (context,) = NIFCollection.loads(write_nif(linked), format="turtle").contexts
    assert context.mention == linked.text
    assert sorted(
        (phrase.beginIndex, phrase.endIndex, phrase.mention, phrase.taIdentRef) for phrase in context.phrases
    ) == [
        (3, 9, "Zürich", "http://example.org/Z%C3%BCrich%20city"),
        (12, 15, "A B", "http://aksw.org/notInWiki/A_B"),
    ]


@given(st.text(min_size=1), st.text(), st.text(min_size=1))
def test_any_text_and_id_survive_a_round_trip(text, name, uri):
    ((document, uris),) = read_nif(
        write_nif(LinkedDocument(name, text, (Link(text, 0, len(text), uri),))).encode()
    )
    assert (document.text, [(mention.start, mention.end) for mention in document.mentions]) == (
        text,
        [(0, len(text))],
    )
    assert len(uris[0]) == 1


def test_documents_with_no_id_stay_apart():
    turtle = "".join(write_nif(LinkedDocument("", text, ()), line) for line, text in enumerate(["ab", "cd"]))
    assert [document.text for document, _ in read_nif(turtle.encode())] == ["ab", "cd"]


@pytest.mark.parametrize(("turtle", "cause"), [(b"<a> <b", "not NIF"), (b"<a> <b> <c> .", "no document")])
def test_other_turtle_is_refused(turtle, cause):
    with pytest.raises(InvalidInput, match=cause):
        read_nif(turtle)


def test_published_gold_reads_as_pynif_reads_it(data):
    paths = sorted((data / "gold/nif").glob("*.ttl"))
    assert paths
    for path in paths:
        contexts = NIFCollection.loads(path.read_text(encoding="utf-8"), format="turtle").contexts
        expected = {
            (context.mention, phrase.beginIndex, phrase.endIndex)
            for context in contexts
            for phrase in context.phrases
        }
        golds = read_gold(path, pytest.fail)
        assert {
            (gold.document.text, m.start, m.end) for gold in golds for m in gold.document.mentions
        } == expected


def test_documents_whose_ids_differ_only_in_the_fragment_keep_their_own_phrases():
    links = (Link("Rome", 0, 4, "a:rome"),), (Link("Lyon", 0, 4, "a:lyon"),)
    turtle = "".join(
        write_nif(LinkedDocument(f"a:book#part{n}", "text", found)) for n, found in enumerate(links)
    )
    assert sorted((document.id, uris) for document, uris in read_nif(turtle.encode())) == [
        ("a:book#part0", [["a:rome"]]),
        ("a:book#part1", [["a:lyon"]]),
    ]
