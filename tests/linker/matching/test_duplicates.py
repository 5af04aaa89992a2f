"""The lists here are model-written."""

import csv
from dataclasses import replace
from random import Random

import numpy as np
import pytest

from benchmarks.duplicates import pairwise
from linkwalk import InvalidInput
from linkwalk.matching import FormalName, find_duplicates
from linkwalk.matching.agreement import DIFFERENT, EQUAL, Comparison, fitted_m
from linkwalk.matching.duplicates import tables
from linkwalk.matching.duplicates.blocking import ends_of, keys_of
from linkwalk.matching.duplicates.grouping import CONTRADICTION, Constraints, grouped
from linkwalk.matching.duplicates.reviews import accepted
from linkwalk.matching.duplicates.weighing import Scale, Weights
from linkwalk_loader.importing import import_sources
from linkwalk_loader.publishing.updating.stored import forget_update, kept_updates
from tests.support.graphs import load, query, written
from tests.support.processes import run

OTHERS = "Dunmere Pictures|Orla Whitcombe|Harbour Lights|Tarn Valley School"


def rows_of(text):
    """Rows are parted by `|`, and a city follows an `@`."""
    cells = [row.partition("@") for row in f"{text}|{OTHERS}".split("|")]
    return [
        FormalName(str(n), name, columns=(("city", city),) * bool(city))
        for n, (name, _, city) in enumerate(cells)
    ]


def groups_of(found):
    groups = [[int(answer.id) for answer in found if answer.cluster == head.id] for head in found]
    return sorted(group for group in groups if len(group) > 1)


@pytest.mark.parametrize(
    ("text", "groups"),
    [
        ("Acme Corp|ACME Corporation|Boris Marlock|Boris Marlok", [[0, 1], [2, 3]]),
        ("Ada Quill|Quill, Ada|Interferon-γ|Interferon gamma|Interferon beta", [[0, 1], [2, 3]]),
        ("Acme Ltd@Leeds|Acme Ltd@Lyon|Acme Limited@Leeds", [[0, 2]]),
        ("N/A|N/A|unknown|Heron Fund II|Heron Fund III", []),
    ],
)
def test_a_tiny_list_is_grouped(text, groups):
    assert groups_of(find_duplicates(rows_of(text))) == groups


@pytest.mark.parametrize(
    "text",
    [
        "Mr. Holloway|Mrs. Holloway|Holloway",
        "Caja Rural Norte@Vigo|Caja Rural Sur@Vigo|Caja Rural@Vigo",
        pytest.param(
            "Caja Rural Este@Vigo|Caja Rural Oeste@Vigo|Caja Rural@Vigo",
            marks=pytest.mark.xfail(
                strict=True, reason="one letter apart, and not English, so taken for a typo"
            ),
        ),
        "Anna Holloway|Peter Holloway|Holloway",
        "Acme Ltd@Leeds|Acme Ltd@Lyon|Acme Ltd",
    ],
)
def test_a_third_row_joins_no_two_that_contradict_each_other(text):
    one, other, *_ = find_duplicates(
        rows_of(text), [(str(row), str(hub)) for row in range(3) for hub in (3, 4)]
    )
    assert one.cluster != other.cluster


@pytest.mark.parametrize("seed", range(5))
def test_no_group_holds_a_contradiction_or_a_pair_that_was_parted(seed):
    random, size = np.random.default_rng(seed), 40
    keys = keys_of(*np.triu_indices(size, 1))
    every = Weights(*random.normal([[1], [2.5]], 2, (2, len(keys))).astype(np.float32))

    def weigh(asked):
        return Weights(*(values[keys.searchsorted(asked)] for values in every))

    given = Constraints(np.arange(size), keys[::17], np.zeros(size, np.bool_))
    left, right = grouped(keys[::3], weigh(keys[::3]), weigh, given, np.arange(size))[list(ends_of(keys))]
    assert (left == right).sum() > 20 and not (left == right)[::17].any()
    assert every.compatible[left == right].min() >= CONTRADICTION


def test_a_columns_worth_is_estimated_without_labels():
    random = np.random.default_rng(0)
    same = random.random(5000) < 0.5
    columns = [
        np.where(random.random(5000) < np.where(same, m, 0.02), EQUAL, DIFFERENT) for m in (0.9, 0.6, 0.3)
    ]
    found = fitted_m(
        [Comparison(column, np.log(np.where(column == EQUAL, 0.02, 0.98))) for column in columns],
        np.zeros(5000),
    )
    assert [m[EQUAL] for m in found] == pytest.approx([0.9, 0.6, 0.3], abs=0.04)


def test_namesakes_that_a_column_always_parts_stay_apart():
    random = Random(0)
    towns = "|".join(
        f"{name}@{random.getrandbits(40):x}" for name in ("Newton", "Milford", "Ashby") for _ in range(40)
    )
    assert groups_of(find_duplicates(rows_of(towns))) == []


def test_decisions_hold_in_the_next_run_and_in_the_one_after():
    rows = rows_of("Acme Corp|ACME Corporation|Acme Corp.|The Shop|Quill and Sons")
    first = find_duplicates(rows)
    leaving = next(n for n in range(3) if first[n].cluster != str(n))
    first[leaving] = replace(first[leaving], decision="different")
    first[3] = replace(first[3], cluster="4", decision="same")
    second = find_duplicates(rows, reviewed=first)
    wanted = [[n for n in range(3) if n != leaving], [3, 4]]
    assert groups_of(second) == groups_of(find_duplicates(rows, reviewed=second)) == wanted
    second[3] = replace(second[3], different_from=("4",))
    with pytest.raises(InvalidInput, match="both the same and different"):
        find_duplicates(rows, reviewed=second)


def test_new_rows_are_checked_against_old_ones_that_are_not_compared_again(monkeypatch):
    old = rows_of("Acme Corp|ACME Corporation|Boris Marlock")
    first, weighed, plain = find_duplicates(old), [], Scale.__call__
    monkeypatch.setattr(
        Scale, "__call__", lambda scale, keys: weighed.extend(ends_of(keys)[1]) or plain(scale, keys)
    )
    second = find_duplicates([*old, FormalName("7", "Boris Marlok")], reviewed=first, only_new=True)
    assert groups_of(second) == [[0, 1], [2, 7]] and set(weighed) == {7} and second[:2] == first[:2]


@pytest.mark.parametrize(("name", "floor"), [("phrases", 42), ("people", 83)])
@pytest.mark.slow
def test_real_lists_are_grouped(data, name, floor):
    folder = data / "duplicates" / name
    rows = tables.read_rows(folder / "names.csv.gz", {})
    edges = tables.read_edges(folder / "edges.csv.gz", {}, rows)[0] if name == "phrases" else []
    gold = {answer.id: answer.cluster for answer in tables.read_reviewed(folder / "tune.csv.gz")}
    assert pairwise(gold, {answer.id: answer.cluster for answer in find_duplicates(rows, edges)})[2] > floor


def test_an_accepted_group_is_one_entity_until_that_is_undone(database, kb, linker, tmp_path):
    names = written(
        tmp_path / "a.csv", "id,name,aliases\n=1,Acme Corp,AC\n2,ACME Corporation,\n3,Ada Quill,\n4,Leeds,\n"
    )
    load(database, kb, names, written(tmp_path / "e.csv", "source,target\n=1,3\n2,3\n=1,4\n"))
    answer = run("linkwalk", "duplicates", "--kb", kb, "--format", "csv").stdout
    rows = [
        row | {"decision": "Same" if "acme" in row["name"].lower() else ""}
        for row in csv.DictReader(answer.splitlines())
    ]
    assert len({row["cluster"] for row in rows}) == 3 and "'=1" in answer
    reviewed = "\n".join(";".join(row[title] for title in ("id", "cluster", "decision")) for row in rows)
    run("loader", "merge", written(tmp_path / "r.csv", f"ID;Cluster;Decision\n{reviewed}\n"), "--kb", kb)
    for _ in range(2):
        one, other = linker.entities(["=1", "2"], kb=kb)
        described = linker.describe(kb=kb)
        assert one == other and (described.entities, described.links) == (3, 2)
        assert linker.candidates("AC", kb=kb)[0].uri == one.uri
        generation, _ = import_sources(database, kb, {})
        assert query(database, "MATCH (:LinkwalkPages)-[l:LINKS_TO]->() RETURN count(l)", generation) == [[2]]
    forget_update(database, kb, kept_updates(database, kb)[0].id)
    assert import_sources(database, kb, {})[0].entities == 4


def test_an_alias_that_two_rows_share_does_not_make_them_one():
    rows = [
        FormalName("0", "Mr. Holloway", ("Holloway",)),
        FormalName("1", "Mrs. Holloway", ("Holloway",)),
        FormalName("2", "John Smith", ("John",)),
        FormalName("3", "John Brown", ("John",)),
        FormalName("4", "Mark Twain", ("Samuel Clemens",)),
        FormalName("5", "Samuel Clemens"),
    ]
    found = find_duplicates(rows)
    assert groups_of(found) == [[4, 5]] and (found[2].verdict, found[2].near_miss) == ("review", "3")


@pytest.mark.parametrize(
    "text",
    [
        "Daniel Weber|Daniela Weber",
        "Robert King@Leeds|Roberta King@Leeds",
        "John Smith@1950-03-01|John Smith@1980-03-01|Ann Lee@1971-05-05",
        "Mr. Fezziwig|Mrs. Fezziwig|Fezziwig",
    ],
)
def test_a_letter_that_differs_or_a_short_name_with_two_bearers_is_never_merged_unseen(text):
    assert accepted(find_duplicates(rows_of(text)), safe=True) == []


def test_one_name_in_two_spellings_is_safe():
    assert len(accepted(find_duplicates(rows_of("John Smith|JOHN SMITH")), safe=True)) == 1


def decided(found, **decisions):
    return [replace(answer, decision=decisions.get(f"_{answer.id}", "")) for answer in found]


def test_a_decision_on_a_lone_row_is_about_its_near_miss():
    rows = rows_of("Acme Ltd@Leeds|Orrin Vale@York|Acme Ltd@Lyon")
    first = find_duplicates(rows)
    assert first[2].near_miss == "0"
    parted = find_duplicates(rows, reviewed=decided(first, _2="different"))
    assert parted[2].near_miss != "0" and parted[0].different_from == ("2",)
    assert accepted(decided(first, _2="same"), safe=False) == [("2", "0")]
    joined = find_duplicates(rows, reviewed=decided(first, _2="same"))
    again = find_duplicates(rows, reviewed=joined)
    assert joined[2].cluster == joined[0].cluster and again[2].cluster == again[0].cluster


def test_rows_that_are_all_called_different_stay_apart():
    rows = rows_of("John Smith|John Smith|John Smith")
    reviewed = decided(find_duplicates(rows), _1="different", _2="different")
    assert groups_of(find_duplicates(rows, reviewed=reviewed)) == []


def test_a_decision_that_would_be_lost_or_misplaced_is_refused():
    rows = rows_of("Boris Marlock|Boris Marlok")
    first = find_duplicates(rows)
    both = decided(first, _0="same", _1="same")
    for names, reviewed, cause in (
        (rows_of("Anna Berg|Boris Marlock|Boris Marlok"), both, "the rows have moved"),
        (rows, decided(first, **{f"_{first[0].cluster}": "same"}), "its group's best row"),
        (rows, [replace(first[2], cluster="33", decision="same")], "the id of no row"),
    ):
        with pytest.raises(InvalidInput, match=cause):
            find_duplicates(names, reviewed=reviewed)
    assert groups_of(find_duplicates(rows_of("Boris Marlock|Boris Marlock"), reviewed=both)) == [[0, 1]]


def test_a_new_row_makes_no_old_doubt_safe():
    old = rows_of("Mario Rossi|Maria Rossi")
    first = find_duplicates(old)
    second = find_duplicates([*old, FormalName("7", "Maria Rossi")], reviewed=first, only_new=True)
    assert [answer.verdict for answer in (*first[:2], *second[:2])] == ["review"] * 4


TOWNSFOLK = [
    f"{given} {surname},19{40 + number}-0{1 + number % 9}-1{number % 10},"
    f"{3 + 7 * number} {street} Lane,Town {number % 5},"
    f"020 7946 0{100 + 13 * number},{4_100_037 + 9_173 * number}"
    for number, (given, surname, street) in enumerate(
        zip(
            "Abel Bruna Cosmo Dilys Enzo Freya Gus Hedda Ivor Jolie Kemal Lotte Milo Nadia Otis".split(),
            "Rook Sable Tench Usher Vane Wick Yarrow Zeller Amory Brill Crane Dunn Esk Frost Gale".split(),
            "Ash Birch Cedar Damson Elm Fir Gorse Holly Ivy Juniper Kelp Lime Maple Nettle Oak".split(),
            strict=True,
        )
    )
]


def clerks_answers(tmp_path, *rows, header="name,born,home,town,contact,licence", **settings):
    path = written(tmp_path / "rows.csv", "\n".join([header, *rows, *TOWNSFOLK]))
    return find_duplicates(tables.read_rows(path, {}), **settings)


def test_each_columns_kind_is_told_from_its_values(tmp_path):
    kinds = {}
    clerks_answers(tmp_path, on_columns=kinds.update)
    assert list(kinds.values()) == ["date", "address", "place", "phone number", "identifier"]


@pytest.mark.parametrize(
    ("one", "other", "verdict"),
    [
        ("Nora Lovell,1977-11-23,,,+44 20 7946 0958,", "Nora Lovell,23/11/1977,,,(020) 7946-0958,", "safe"),
        ("Nora Lovell,3 March 1977,,,,07730112", "Nora Lovell,19770303,\\N,NULL,n/a,7730112", "safe"),
        ("Nora Lovell,1977-11-23,5 Mill Row,Ely,,", "Nora Lovell,1977-11-23,90 Quay Side,Hull,,", "grouped"),
        (
            "Nora Lovell,1977-11-23,5 Mill Row,Ely,,7730112",
            "Nora Lovell,1977-11-23,5 Mill Row,Ely,,7730113",
            "apart",
        ),
        ("Nora Lovell,\\N,\\N,\\N,\\N,\\N", "Tom Lovell,\\N,\\N,\\N,\\N,\\N", "apart"),
        ("Nora Lovell,1900-01-01,,,000-000-0000,", "Tom Lovell,1900-01-01,,,000-000-0000,", "apart"),
        (
            "Nora Lovell,1977-11-23,5 Mill Row,Ely,020 7946 0958,",
            "Tom Lovell,,5 Mill Row,Ely,020 7946 0958,",
            "apart",
        ),
        (
            "Paul Lovell,2012-11-23,5 Mill Row,Ely,020 7946 0958,",
            "Paula Lovell,2012-11-23,5 Mill Row,Ely,020 7946 0958,",
            "unsafe",
        ),
        ("Osprey 3.5,,,,,", "Osprey 35,,,,,", "apart"),
        (",1977-11-23,,,,", ",1950-01-05,,,,", "apart"),
    ],
)
def test_two_records_are_compared_as_a_clerk_would(tmp_path, one, other, verdict):
    first, second, *_ = clerks_answers(tmp_path, one, other)
    is_grouped = first.cluster == second.cluster
    is_safe = is_grouped and "safe" in (first.verdict, second.verdict)
    assert {"safe": is_safe, "grouped": is_grouped, "apart": not is_grouped, "unsafe": not is_safe}[verdict]


def test_a_name_may_be_in_two_columns(tmp_path):
    path = written(tmp_path / "a.csv", "Given_Name;Surname\nNora;Lovell\n;Rook\n")
    assert [(row.name, row.columns) for row in tables.read_rows(path, {})] == [
        ("Nora Lovell", ()),
        ("Rook", ()),
    ]


def test_types_and_descriptions_count_by_their_meaning():
    rows = [
        FormalName(str(number), name, types=(kind,), columns=(("description", text),))
        for number, (name, kind, text) in enumerate([
            ("VELMAR", "COMPANY", "Velmar grinds lenses for telescopes"),
            ("VELMAR", "ORGANIZATION", "A maker of telescope lenses"),
            ("OSTER", "ORGANIZATION", "Oster is a football club in the second division"),
            ("OSTER", "GEO", "Oster is a river that rises in the hills"),
        ])
    ]  # fmt: skip
    assert groups_of(find_duplicates(rows)) == [[0, 1]]


def test_equal_rows_are_weighed_a_bounded_number_of_times_each(monkeypatch):
    weighed, plain = [], Scale.__call__
    monkeypatch.setattr(
        Scale, "__call__", lambda scale, keys: weighed.append(len(keys)) or plain(scale, keys)
    )
    found = find_duplicates(FormalName(str(number), "Acme Ltd") for number in range(4000))
    assert len({row.cluster for row in found}) == 1 and sum(weighed) < 100 * len(found)


def test_a_bare_surname_does_not_chain_two_given_names():
    names = [row.partition(",")[0].split() for row in TOWNSFOLK[1:]]
    found = find_duplicates(rows_of("|".join(f"{given} {last}|Abel {last}|{last}" for given, last in names)))
    groups = {row.name: row.cluster for row in found}
    assert [last for given, last in names if groups[f"{given} {last}"] == groups[f"Abel {last}"]] == []


def test_a_surname_is_not_like_a_partnership_that_has_it():
    _, short, firm, *_ = find_duplicates(rows_of("Lotte Dunn|Dunn|Sable and Dunn"))
    assert short.cluster != firm.cluster and "Sable" not in short.reason


def test_a_partnership_casts_no_doubt_on_a_surname_that_has_joined_its_full_name():
    full, short, *_ = find_duplicates(rows_of("Ida Thornbury|Thornbury|Holm and Thornbury"))
    assert short.cluster == full.cluster and "Holm" not in short.reason


def test_a_lone_row_is_safe_only_in_a_list_that_hides_no_duplicates(tmp_path):
    assert {row.verdict for row in clerks_answers(tmp_path)} == {"safe"}
    names = [row.partition(",")[0].split() for row in TOWNSFOLK]
    *_, alone = find_duplicates(
        rows_of("|".join(f"{given} {last}|Abel {last}|{last}" for given, last in names))
    )
    assert alone.verdict == "no match" and alone.score < 0.99
