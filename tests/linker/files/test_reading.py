import json
from io import BufferedReader, BytesIO

import pytest
from hypothesis import given
from hypothesis import strategies as st

from linkwalk import Document, Failure, InvalidInput, Link, LinkedDocument, Mention
from linkwalk.files.documents import format_of, read_documents
from linkwalk.files.gold import read_gold
from linkwalk.files.jsonl import answered, dump, read_records
from tests.support.graphs import written

values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=5),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(st.sampled_from(["id", "text", "mentions", "start", "end"]), inner)
    ),
    max_leaves=10,
)


def documents(content):
    return [(record.line, record.document) for record in read_records(BytesIO(content))]


def test_a_byte_order_mark_crlf_and_empty_lines_change_nothing():
    content = (
        b'\xef\xbb\xbf{"id": 7, "mentions": ["Paris", {"text": "Rome", "uri": "x"}]}\r\n\r\n{"text": "Lyon"}'
    )
    assert documents(content) == [
        (1, Document("", [Mention("Paris"), Mention("Rome")], "7")),
        (3, Document("Lyon")),
    ]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (b"{oops", "not JSON"),
        (b"[" * 100_000, "not JSON"),
        (b'{"text": "\xe9"}', "not UTF-8"),
        (b'["a"]', "not a JSON object"),
        (b'{"body": "Paris"}', "only 'body'"),
        (b'{"text": "a", "mentions": [{"start": "x"}]}', "mentions[0].start"),
        (b'{"text": "' + b"a" * 2**24 + b'"}', "over 16 MB"),
    ],
    ids=range(7),
)
def test_a_bad_line_is_named_and_the_next_is_read(line, cause):
    (first, failure), second = documents(line + b'\n{"text": "Lyon"}\n')
    assert (first, second) == (1, (2, Document("Lyon")))
    assert cause in failure.error


@given(
    st.lists(
        values.map(lambda value: json.dumps(value).encode())
        | st.binary(min_size=1).map(lambda raw: b"x" + raw.replace(b"\n", b""))
    )
)
def test_every_line_gives_a_document_or_a_failure(lines):
    found = documents(b"\n".join(lines))
    assert [line for line, _ in found] == list(range(1, len(lines) + 1))
    assert all(isinstance(document, Document | Failure) for _, document in found)


def test_answers_replace_given_links_and_other_fields_stay():
    fields = {"id": 7, "source": "wire\u2028", "mentions": [{"text": "Paris", "uri": "old", "note": 1}]}
    line = dump(answered(fields, LinkedDocument("7", "", (Link("Paris"),))))
    (mention,) = json.loads(line).pop("mentions")
    assert (mention["uri"], mention["note"], json.loads(line)["source"]) == (None, 1, "wire\u2028")
    assert len(line.splitlines()) == 1


def test_a_refused_document_keeps_its_mentions_but_no_link():
    fields = {"mentions": [{"start": 9, "end": 1, "uri": "old"}, "Rome"]}
    expected = {"mentions": [{"start": 9, "end": 1}, "Rome"], "error": "why"}
    assert answered(fields, Failure("", "why")) == expected


@pytest.mark.parametrize(
    ("content", "form"),
    [
        (b'{"text": "a"}', "jsonl"),
        (b"# NIF\n@prefix a: <b> .", "nif"),
        (b"Page played", "text"),
        (b"#1 hit by Queen", "text"),
    ],
)
def test_a_stream_is_recognised_by_its_beginning(content, form):
    assert format_of(BufferedReader(BytesIO(content)), "-") == form


def test_bad_gold_is_reported_and_the_rest_is_kept(tmp_path):
    mentions = [
        {"start": 0, "end": 4, "uri": "r"},
        {"start": 0, "end": 9, "uri": "x"},
        {"text": "Ada", "uri": None},
    ]
    path, skipped = (
        written(tmp_path / "gold.jsonl", "{\n" + json.dumps({"text": "Rome", "mentions": mentions})),
        [],
    )
    (gold,) = read_gold(path, skipped.append)
    assert ([mention.text for mention in gold.document.mentions], gold.uris) == (["Rome", "Ada"], [["r"], []])
    assert ["line 1: not JSON" in skipped[0], "line 2: mentions[1]" in skipped[1]] == [True, True]
    with pytest.raises(InvalidInput, match="not gold"):
        read_gold(written(tmp_path / "plain.jsonl", '{"text": "Rome"}'), skipped.append)


def test_the_users_numbers_and_fields_come_back_as_written():
    line = '{"text": "a", "sum": 98765432109876543.21, "far": [1e999, 0.10], "error": "theirs"'
    (record,) = read_records(BytesIO(f"{line}}}".encode()))
    assert dump(answered(record.fields, LinkedDocument("", "a", ()))) == f'{line}, "mentions": []}}'
    assert dump(answered(record.fields, Failure("", "why"))).endswith(
        '"theirs", "mentions": [], "linkwalk_error": "why"}'
    )


@pytest.mark.parametrize("depth", [101, 900, 5000])
def test_deep_nesting_is_refused(depth):
    ((_, failure),) = documents(b'{"text": "a", "x": ' + b"[" * depth + b"]" * depth + b"}")
    assert isinstance(failure, Failure)


@pytest.mark.parametrize(
    ("content", "name", "form"),
    [
        (b'It printed:\n{"text": "a"}\nThen it stopped.', "-", "text"),
        (b'{"a": 1}\nis what it printed.\nThen it stopped.', "note.txt", "text"),
        (b'broken\n{"text": "a"}\n{"text": "b"}\n', "a.JSONL", "jsonl"),
        (b"{Paris} is in braces.", "-", "text"),
    ],
)
def test_the_ending_decides_between_prose_and_json_lines(content, name, form):
    assert format_of(BufferedReader(BytesIO(content)), name) == form


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be", "utf-16", "utf-32-le"])
def test_text_that_is_not_utf_8_is_named(encoding):
    with pytest.raises(InvalidInput, match="save it as UTF-8"):
        list(read_documents(BufferedReader(BytesIO("Rome is old.".encode(encoding))), "text"))
