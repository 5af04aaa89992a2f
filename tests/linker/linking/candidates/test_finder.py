import pytest

from linkwalk import Options
from tests.support.graphs import DBR, label, triple, written

PRESETS = ["accurate", "fast", "paper"]


@pytest.mark.parametrize("preset", PRESETS)
@pytest.mark.parametrize(
    ("name", "title"),
    [
        ("AC/DC", "AC/DC"),
        ("C++", "C++"),
        ("C#", "C_Sharp_(programming_language)"),
        ("C", "C_(programming_language)"),
        ("AT&T", "AT&T"),
        ("!!!", "!!!"),
        ("OR", "Oregon"),
        ("Zürich", "Zürich"),
        ("Zurich", "Zürich"),
        ("東京", "Tokyo"),
        ("U.S.", "United_States"),
        ("LED  ZEPPELIN", "Led_Zeppelin"),
    ],
)
def test_awkward_names_are_exact_matches(linker, preset, name, title):
    best = linker.candidates(name, Options(preset=preset))[0]
    assert (best.uri, best.similarity) == (DBR + title, 1)


@pytest.mark.parametrize("preset", PRESETS)
@pytest.mark.parametrize("place", range(len("Seattle")))
def test_one_wrong_letter_anywhere_is_forgiven(linker, preset, place):
    name = "Seattle"[:place] + "q" + "Seattle"[place + 1 :]
    assert linker.candidates(name, Options(preset=preset))[0].label == "Seattle"


def test_a_typo_is_forgiven_among_lookalikes_and_though_an_unlinked_page_has_it(linker_of, tmp_path):
    lookalikes = [f"{name}{letter}" for name in ("Keq", "Keqal", "Qala") for letter in "bcdefghijklmnop"]
    lines = [label(name, name) for name in ("Keqala", *lookalikes)] + [triple("Kerala", "country", "India")]
    linker = linker_of(written(tmp_path / "a.nt", "".join(lines)))
    assert "Kerala" in [candidate.label for candidate in linker.candidates("Keqala", Options(candidates=20))]


def test_an_entity_takes_the_best_score_of_the_pages_that_lead_to_it(linker_of, tmp_path):
    lines = [
        triple("Gotham", "wikiPageRedirects", "Big_Apple"),
        triple("Big_Apple", "wikiPageRedirects", "Cities"),
        triple("Cities", "wikiPageDisambiguates", "New_York"),
        triple("Cities", "wikiPageDisambiguates", "More_cities"),
        triple("More_cities", "wikiPageDisambiguates", "Chicago"),
        triple("More_cities", "wikiPageDisambiguates", "Cities"),
        triple("Gothic", "wikiPageRedirects", "Gothick"),
        triple("Gothick", "wikiPageRedirects", "Gothic"),
        label("Gotha", "Gotha"),
    ]
    linker = linker_of(written(tmp_path / "graph.nt", "".join(lines)))
    found = {
        candidate.path: candidate.similarity
        for candidate in linker.candidates("Gotham", Options(preset="paper"))
    }
    assert found == {
        ("Gotham", "Big Apple", "Cities", "New York"): 1,
        ("Gotham", "Big Apple", "Cities", "More cities", "Chicago"): 1,
        ("Gotha",): pytest.approx(2 * 9 / (13 + 11)),
    }


def test_k_bounds_the_pages_and_a_scorer_is_chosen_by_name(linker):
    assert len(linker.candidates("Seattle", Options(preset="paper", candidates=1))) == 1
    best = linker.candidates("Seatle", Options(similarity="Levenshtein"))[0]
    assert (best.label, best.similarity) == ("Seattle", pytest.approx(6 / 7))
