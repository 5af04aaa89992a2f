"""Contradictions, legal forms, ties and other columns. The names are model-written."""

import gzip

import pytest

from linkwalk.matching import FormalName, Match, Matcher

NAMES = [
    "Tollgate Venture Fund VI LP",
    "Tollgate Venture Fund VII LP",
    "North Averill Housing Trust",
    "Conrad Pellew Jr.",
    "Maria Luisa Etxeberri",
    'ЗАО "Ландыш"',
    "Modrzew Spółka Akcyjna",
    "白桦科技股份有限公司",
    "Kestrel Optics GmbH",
    "Institute for Coastal Bird Research",
]


@pytest.fixture(scope="module")
def listed():
    return Matcher(FormalName(str(number), name) for number, name in enumerate(NAMES))


@pytest.mark.parametrize(
    "query",
    [
        "Tollgate Venture Fund VIII LP",
        "Tollgate Venture Fund 5",
        "South Averill Housing Trust",
        "Conrad Pellew Sr.",
        "Maria Teresa Etxeberri",
        'Закрытое акционерное общество "Орион"',
        "Kasztan Spółka Akcyjna",
    ],
)
def test_a_contradiction_or_a_shared_legal_form_is_never_safe(listed, query):
    best = listed.match([query], min_score=0)[0]
    assert all(match.verdict != "safe" and match.score < 0.5 for match in best)


@pytest.mark.parametrize(
    ("query", "number"),
    [
        ("Tollgate Venture Fund 7", 1),
        ("Tollgate Venture Fund Six L.P.", 0),
        ('Закрытое акционерное общество "Ландыш"', 5),
        ("Modrzew S.A.", 6),
        ("白桦科技", 7),
        ("Kestrel Optics Gesellschaft mit beschränkter Haftung", 8),
        ("ICBR", 9),
    ],
)
def test_another_spelling_of_a_number_or_a_legal_form_matches(listed, query, number):
    assert [match.id for match in listed.match([query])[0]] == [str(number)]


@pytest.fixture(scope="module")
def register():
    rows = [("1", "Banco Ribera", "ES"), ("2", "Banco Ribera", "PT"), ("3", "Kestrel Optics", "DE")]
    rows += [(f"x{n}", f"Institute of Technology {n}", "US") for n in range(300)]
    rows += [("4", "Aldwick Regional Institute of Applied Technology", "IE")]
    return Matcher(FormalName(key, name, columns=(("Country", country),)) for key, name, country in rows)


@pytest.mark.parametrize(
    ("query", "country", "expected"),
    [
        ("Banco Ribera", "pt ", ("2", "safe", "the same name")),
        ("Banco Ribera", "", ("1", "review", "a tie with Banco Ribera (2)")),
        ("Kestrel Optics", "", ("3", "safe", "the same name")),
        ("Kestrel Optics", "FR", ("3", "review", "the country differs")),
    ],
)
def test_another_column_settles_a_tie_and_a_blank_says_nothing(register, query, country, expected):
    (match,) = register.match([query], min_score=0, on=[{"country": country}])[0]
    assert (match.id, match.verdict, match.reason) == expected


def test_a_column_finds_candidates_that_the_name_alone_misses(register, tmp_path):
    register.save(tmp_path / "index")
    for matcher in register, Matcher.load(tmp_path / "index"):
        plain, helped = (
            [match.id for match in matcher.match(["Institute of Technology"], 100, 0, on=on)[0]]
            for on in ([], [{"COUNTRY": "IE"}])
        )
        assert "4" not in plain and "4" in helped


@pytest.mark.parametrize(
    ("query", "name"),
    [
        ("Bob Quarmby", "Robert Quarmby"),
        ("Tomas van Eldrik", "Tomas V. Eldrik"),
        ("Aldwick Dept of Harbours", "Aldwick Department of Harbours"),
        ("Ines Margarida Figueiredo Salgueiro Vaz", "Ines M. F. S. Vaz"),
    ],
)
def test_a_nickname_an_abbreviation_or_initials_match_among_closer_spellings(query, name):
    crowd = [f"{first} {n} Margarida Figueiredo Salgueiro" for first in ("Ana", "Rui") for n in range(40)]
    names = ["Rob Quarry", "Tomas T. Eldrik", "Aldwick Board of Harbours", *crowd, name]
    assert [
        listed.name for listed in Matcher(FormalName(listed, listed) for listed in names).match([query])[0]
    ] == [name]


def best_of(query, *names):
    return Matcher(FormalName(str(n), name) for n, name in enumerate(names)).match([query], min_score=0)[0][0]


@pytest.mark.parametrize(
    ("query", "name", "reason"),
    [
        ("Tollgate Fund V, L.P.", "Tollgate Fund, L.P.", "a number differs"),
        ("Tollgate Fund Viii Lp", "Tollgate Fund Vii Lp", "a number differs"),
        ("Tollgate Fund XLI", "Tollgate Fund XL", "a number differs"),
        ("Tollgate Fund Ltd", "Tollgate Fund (No. 2) Ltd", "a number differs"),
        ("Tollgate Fund 2 Series 1", "Tollgate Fund 1 Series 2", "a number differs"),
        ("Tollgate Trust 12", "Tollgate Trust 1-2", "a number differs"),
        ("Ribera Bank SA", "Ribera Bank (Suisse) SA", "one name has a word that the other lacks"),
        ("Tollgate Fund II-B", "Tollgate Fund II", "one name has a letter that the other lacks"),
        ("Averill Northeast Trust", "Averill North Trust", "a word differs"),
        ("Kestrel Optics Inc", "Kestrel Optics AG", "the legal form differs"),
        ("Daniela Quarmby", "Daniel Quarmby", "a word differs"),
        ("University of Aldwick", "Aldwick University", "the words are in another order"),
    ],
)
def test_a_small_difference_that_may_matter_is_named_and_never_safe(query, name, reason):
    match = best_of(query, name)
    assert match.verdict != "safe" and match.reason == reason


@pytest.mark.parametrize(
    ("query", "names"),
    [
        ("Quarmby, Daniel", ["Daniel Quarmby"]),
        ("Tollgate Holdings II Ltd", ["Tollgate Holdings 2 Ltd"]),
        ("Tollgate Fund V, L.P.", ["Tollgate Fund 5 LP"]),
        ("Kestrel Aktiengesellschaft", ["Kestrel AG", "Kestrel Ltd"]),
        ("Aktiebolaget Kestrel", ["Kestrel AB"]),
        ('Общество с ограниченной ответственностью "Ландыш"', ['ООО "Ландыш"']),
    ],
)
def test_another_way_to_write_the_same_name_is_safe(query, names):
    match = best_of(query, *names)
    assert (match.id, match.verdict) == ("0", "safe")


@pytest.mark.parametrize(
    ("query", "name"),
    [
        ("Averill East Water Board Ltd", "Averill West Water Board"),
        ("Tollgate Fund II Ltd", "Tollgate Fund III LP"),
    ],
)
def test_another_legal_form_does_not_hide_a_contradiction(query, name):
    assert best_of(query, name).score < 0.5


def test_a_firms_acronym_leaves_out_its_legal_form():
    match = best_of("KOS", "Kestrel Optical Systems Inc", "Modrzew Paper Mills Ltd")
    assert (match.id, match.verdict) == ("0", "review")


def test_many_namesakes_are_a_tie_and_not_a_miss():
    match = best_of("Quarmby, Daniel", *["Daniel Quarmby"] * 40)
    assert match.verdict == "review" and match.reason.startswith("a tie")


@pytest.mark.parametrize(
    ("query", "name"),
    [
        ("Portal hypertension of the newborn", "Portal hypotension of the newborn"),
        ("Isosorbide dinitrite solution", "Isosorbide dinitrate solution"),
        ("Sparkasse Altenburg GmbH", "Sparkasse Altenberg GmbH"),
        ("Atypical absence seizure", "A typical absence seizure"),
        ("Transfer from intensive care", "Transfer to intensive care"),
        ("Mosaic trisomy X syndrome", "Mosaic trisomy 10 syndrome"),
        ("Rhesus blood group AB", "Rhesus blood group"),
        ("(-)-limonene", "(+)-limonene"),
        ("limonene", "(±)-limonene"),
        ("CD8- lymphocyte", "CD8 lymphocyte"),
        ("5'-nucleotidase", "5-nucleotidase"),
        ("Age <65 years", "Age >65 years"),
        ("Dose 1.5 mg", "Dose 1-5 mg"),
        ("Nguyễn Văn Hùng", "Nguyễn Văn Hưng"),
        ("unknown", "Unknown"),
        ("N/A", "N/A"),
        ("Unbekannt", "Unbekannt"),
    ],
)
def test_a_letter_or_a_sign_that_can_reverse_the_meaning_is_never_safe(query, name):
    assert best_of(query, name, "Renal colic").verdict != "safe"


@pytest.mark.parametrize(
    ("query", "name"),
    [
        ("SOCIETE GENERALE SA", "Société Générale S.A."),
        ("Corran Tools Limited", "Corran Tools Ltd."),
        ("Non Hodgkin lymphoma", "Non-Hodgkin lymphoma"),
        ("5′-Nucleotidase", "5'-nucleotidase"),
        ("O'Hara & Sons", "O’Hara and Sons"),
        ("Aldwick Univ. Press", "Aldwick University Press"),
    ],
)
def test_case_accents_and_punctuation_that_carry_no_meaning_are_safe(query, name):
    assert best_of(query, name, "Renal colic").verdict == "safe"


def test_no_label_of_a_real_ontology_is_safe_for_its_opposite(data):
    with gzip.open(data / "domains/phenotypes/hp.obo.gz", "rt", encoding="utf-8") as file:
        labels = sorted({line[6:].strip() for line in file if line.startswith("name: ")})
    flips = {"ypo": "yper", "yper": "ypo", "icro": "acro", "acro": "icro", "Incr": "Decr", "Decr": "Incr"}
    flipped = {label.replace(old, new) for label in labels for old, new in flips.items() if old in label}
    queries = sorted(flipped.difference(labels))
    found = Matcher(FormalName(label, label) for label in labels).match(queries)
    assert len(queries) > 1000
    assert [matches[0].name for matches in found if matches and matches[0].verdict == "safe"] == []


def test_matches_with_different_verdicts_are_not_equal():
    assert Match("1", "Acme", 1, "safe") != Match("1", "Acme", 1, "review")
