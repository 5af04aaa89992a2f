"""The words round a name, on a model-written staff list."""

import json

import numpy as np
import pytest
from safetensors.numpy import save_file
from tokenizers import Tokenizer, models, pre_tokenizers

from linkwalk import Document, Entity, InvalidInput, Linker, MemoryKnowledgeBase, Mention, Options, SetupError
from linkwalk.kb.corrections import Rule
from linkwalk.linking.pieces import CHARACTERS
from linkwalk_client import limits
from tests.support.graphs import titles
from tests.support.in_memory import in_memory

TITLES = "role", "employer", "city", "joined"
STAFF = {
    "cook": ("Hana Brisco", "Pastry chef", "Fenwick Bakery", "Lyon", "1998-04-01"),
    "lawyer": ("Hana Brisco", "Barrister", "Tolland Chambers", "Leeds", "2011-09-15"),
    "pilot": ("Owen Maddrell", "Airline pilot", "Norvik Air", "Bergen", "2005-12-31"),
    "nurse": ("Clive Maddrell", "Nurse", "Ashgrove Clinic", "Toronto", ""),
    "banker": ("Edith Warsaw", "Banker", "Quenby Trust", "Boston", "2020"),
}


def staff_linker(staff=STAFF, **settings):
    entities = [Entity(uri, row[0], ("Person",)) for uri, row in staff.items()]
    columns = {uri: dict(zip(TITLES, row[1:], strict=False)) for uri, row in staff.items()}
    return Linker(MemoryKnowledgeBase(entities, columns=columns, **settings))


@pytest.fixture(scope="module")
def staff():
    return staff_linker()


def linked(linker, document, **options):
    return [link.uri for link in linker.link(document, Options(**options)).mentions if link.uri]


@pytest.mark.parametrize(
    ("text", "uris"),
    [
        ("We heard from Maddrell, of Norvik Air, about it.", ["pilot"]),
        ("Our contact in Toronto, Mr. Maddrell, will write. He visits Bergen in the spring.", ["nurse"]),
        ("Hana Brisco baked the cakes and wrote the dessert menu.", ["cook"]),
        ("Hana Brisco told the judge that her client would appeal the verdict.", ["lawyer"]),
        ("Goalkeeper Owen Maddrell saved a penalty, and his team won the league match.", []),
        ("The delegates flew to Warsaw on Monday.", []),
        ("Remember to copy Edith Warsaw on the reply.", ["banker"]),
        ("We were told so by Hana Brisco.", []),
    ],
)
def test_the_text_decides_who_is_meant(staff, text, uris):
    assert linked(staff, text) == uris


def test_a_stated_value_finds_one_of_hundreds_with_the_surname():
    names = [
        f"{first}{second}{third}"
        for first in "BDFGKLMNPR"
        for second in "aeiou"
        for third in ("lan", "ra", "vin", "do")
    ]
    crowd = {name: (f"{name} Holt", "Clerk", "", f"{name}ville") for name in names}
    linker = staff_linker(crowd)
    assert [linked(linker, f"We met Mr. Holt of {name}ville there.") for name in names[::40]] == [
        [name] for name in names[::40]
    ]


def test_the_reading_cases_pass(data):
    folder = data.parent / "cases/reading"
    if not folder.is_dir():
        pytest.skip("the cases are not beside the data")
    linker = Linker(in_memory(folder / "source.csv"))
    for case in map(json.loads, (folder / "text.jsonl").read_text(encoding="utf-8").splitlines()):
        found = [
            {"text": link.text, "uri": link.uri} for link in linker.link(case["text"]).mentions if link.uri
        ]
        assert found == case["expect"], case["text"]


def evidence(linker, text):
    return (
        linker.link(Document(text, [text.split(",")[0]]), Options(explain=True))
        .mentions[0]
        .explanation.evidence
    )


def test_an_explanation_quotes_the_text(staff, linker):
    assert "the text has “Norvik Air”, its employer" in evidence(staff, "Maddrell, of Norvik Air, rang.")
    assert "the text has “Leeds”, but its city is “Boston”" in evidence(
        staff, "Edith Warsaw, of Leeds, rang."
    )
    for name, own in (("Clive Maddrell", "is closer to medicine"), ("Edith Warsaw", "is not")):
        (topic,) = evidence(staff, f"{name}, the striker, scored a goal in the cup match.")
        assert topic == f"the text is about football, and this entity {own}"
    assert "the text has “guitarist”, as its description does" in evidence(linker, "Page, a guitarist, rang.")


def test_context_is_read_and_not_linked(staff, linker):
    text = "Maddrell has signed."
    for context, uri in (("Re: your flight with Norvik Air", "pilot"), ("From: Clive Maddrell", "nurse")):
        for mentions in (None, [Mention(start=0, end=8)]):
            (link,) = staff.link(Document(text, mentions, context=context)).mentions
            assert (link.text, link.start, link.end, link.uri) == ("Maddrell", 0, 8, uri)
    assert titles(linker.link(Document("what did page do", ["page"], context="Sergey Brin and Google"))) == [
        "Larry_Page"
    ]
    with pytest.raises(InvalidInput, match="context: has"):
        staff.link(Document(text, context="a" * (limits.CONTEXT_CHARACTERS + 1)))


def test_context_moves_no_offset_in_a_long_text(staff):
    text = "Then we all met Edith Warsaw there. " * (CHARACTERS // 20)
    links = staff.link(Document(text, context="Minutes of Quenby Trust")).mentions
    assert [text[link.start : link.end] for link in links] == ["Edith Warsaw"] * (CHARACTERS // 20)


@pytest.mark.parametrize(
    ("where", "uris"),
    [
        ({"City": " LYON"}, {"cook"}),
        ({"city": ["Lyon", "Bergen"]}, {"cook", "pilot"}),
        ({"city": ["Lyon", "Bergen"], "role": "airline pilot"}, {"pilot"}),
        ({"joined": "..2005"}, {"cook", "pilot"}),
        ({"joined": "2005-12-31..2011-09-14"}, {"pilot"}),
        ({"joined": ["2012..", ""]}, {"nurse", "banker"}),
        ({"joined": 2020}, {"banker"}),
        ({"city": "Oslo"}, set()),
    ],
)
@pytest.mark.parametrize("preset", ["accurate", "paper"])
def test_where_keeps_the_entities_that_fit(staff, preset, where, uris):
    options = Options(preset=preset, where=where)
    assert {found.uri for row in STAFF.values() for found in staff.candidates(row[0], options)} == uris


def test_where_applies_before_ranking_and_before_any_limit():
    tenants = {str(number): ("Ada Quill", "Clerk", f"Tenant {number}") for number in range(300)}
    linker = staff_linker(tenants)
    assert linked(linker, "We met Ada Quill.") == []
    for number in ("0", "150", "299"):
        assert linked(linker, "We met Ada Quill.", where={"employer": f"Tenant {number}"}) == [number]


def test_an_entity_outside_where_appears_nowhere():
    linker = staff_linker(rules=[Rule("pin", "Maddrell", "pilot"), Rule("block", "", "banker")])
    options = Options(where={"city": "Toronto"}, explain=True, alternatives=5, details=True, min_confidence=0)
    answer = repr(linker.link(Document(mentions=["Maddrell", "Warsaw", "Brisco"]), options).mentions)
    assert "Clive" in answer and not any(
        word in answer for word in ("Owen", "Edith", "Hana", "pilot", "banker")
    )
    with pytest.raises(InvalidInput, match="'pilot' is no entity"):
        linker.link(Document(mentions=[Mention("he", entity="pilot")]), options)


@pytest.mark.parametrize(
    ("where", "cause"),
    [
        ({"salary": 1}, "no column 'salary'; its columns are city"),
        ({"joined": "1/2/2005.."}, "no date such as"),
        ({"city": []}, "needs a text"),
        ("city=Lyon", "for each column"),
    ],
)
def test_a_bad_where_names_its_cause(staff, where, cause):
    with pytest.raises(InvalidInput, match=cause):
        list(staff.link_many(["Maddrell"], Options(where=where)))


@pytest.mark.parametrize(
    ("cell", "wanted", "fits"),
    [
        ("1,200.5", "1000..1300", True),
        ("-3", "..0", True),
        ("9", "10..", False),
        ("31.12.2005", "2005-12-30..", True),
        ("2005/01/02", "..2005-01-01", False),
        ("3 May 2004", "2004..2004", True),
        ("5/3/2004", "2005-06-01..", False),
        ("unknown", "0..", False),
        ("A|B", "b", True),
    ],
)
def test_cells_are_compared_as_people_write_them(cell, wanted, fits):
    linker = staff_linker({"1": ("Ada Quill", cell)})
    assert bool(linker.candidates("Ada Quill", Options(where={"role": wanted}))) == fits


def test_a_date_that_may_have_the_day_or_the_month_first_is_not_guessed():
    with pytest.raises(InvalidInput, match="'role' has a date whose day cannot be told"):
        staff_linker({"1": ("Ada Quill", "5/3/2004")}).link(
            "Ada Quill", Options(where={"role": "2004-04-01.."})
        )


def test_an_entity_outside_where_neither_refuses_a_request_nor_confirms_a_value():
    linker = staff_linker({"1": ("Ada Quill", "2004-05-03", "Acme"), "2": ("Bo Lind", "5/3/2004", "Globex")})
    options = Options(where={"role": "2004-04-01..", "employer": "Acme"}, explain=True)
    answers = [
        linker.link(Document(f"Ada Quill, {name}", ["Ada Quill"]), options) for name in ("Globex", "Initech")
    ]
    assert [(answer.mentions[0].uri, answer.mentions[0].explanation.evidence) for answer in answers] == [
        ("1", ())
    ] * 2


def test_a_mention_with_no_offsets_is_not_placed_in_the_context(staff):
    document = Document(
        "We asked Maddrell, of Norvik Air.", ["Maddrell"], context="Maddrell, Ashgrove Clinic"
    )
    assert linked(staff, document) == ["pilot"]


def test_word_vectors_of_ones_own_serve_another_language(tmp_path):
    words = {"[UNK]": 0, "Koch": 1, "Suppe": 1, "Küche": 1, "Anwalt": 2, "Gericht": 2, "Urteil": 2}
    tokenizer = Tokenizer(models.WordLevel({word: number for number, word in enumerate(words)}, "[UNK]"))
    tokenizer.pre_tokenizer = pre_tokenizers.Whitespace()
    tokenizer.save(str(tmp_path / "tokenizer.json"))
    staff = {"cook": ("Jonas Brenk", "Koch"), "lawyer": ("Jonas Brenk", "Anwalt")}
    with pytest.raises(SetupError, match="model2vec"):
        staff_linker(staff, language="de", word_vectors=tmp_path)
    save_file(
        {"embeddings": np.diag(np.float32([0, 10, 10]))[list(words.values())]}, tmp_path / "model.safetensors"
    )
    texts = "In der Küche macht Jonas Brenk die Suppe.", "Vor Gericht hört Jonas Brenk das Urteil."
    own, plain = staff_linker(staff, language="de", word_vectors=tmp_path), staff_linker(staff, language="de")
    assert [linked(own, text) for text in texts] == [["cook"], ["lawyer"]]
    assert [linked(plain, text) for text in texts] == [[], []]


def test_a_term_is_found_that_shares_no_word_with_its_mention():
    terms = ["kidney failure", "liver cancer", "hair loss", "broken leg", "chest pain", "sore throat"]
    linker = Linker(MemoryKnowledgeBase([Entity(term, term) for term in terms], holds="terms"))
    assert linked(linker, Document(mentions=["hepatic tumour"]), min_confidence=0) == ["liver cancer"]
