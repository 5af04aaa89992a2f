import pytest

from linkwalk_client.errors import InvalidInput
from tests.support.building import built
from tests.support.graphs import written


def popularities(folder, cells):
    rows = "".join(f"{number};Town {number};{cell}\n" for number, cell in enumerate(cells))
    graph = built(written(folder / "towns.csv", f"id;name;popularity\n{rows}"))
    return [graph.entities[str(number)]["popularity"] for number in range(len(cells))]


@pytest.mark.parametrize(
    "values",
    [
        {"2.5e-05": 2.5e-05, "1.4E+09": 1.4e9, ".5": 0.5, "1.250": 1.25, "1,200.5": 1200.5},
        {"1.200": 1200, "1,250": 1.25, "1.200,5": 1200.5, "1\xa0200,5": 1200.5, "0,125": 0.125, "7": 7},
        {"12.345": 12345, "850": 850, "3.600.000": 3_600_000},
        {"12,345": 12345, "850": 850, "1'200": 1200},
        {"12,34,567": 1_234_567, "1.234": 1.234},
        {"1.234": 1.234, "20.125": 20.125},
    ],
)
def test_a_column_is_read_by_its_own_decimal_mark(tmp_path, values):
    assert popularities(tmp_path, values) == list(values.values())


@pytest.mark.parametrize(
    ("cells", "fault"),
    [
        (["12.345", "850"], "may have decimals or thousands"),
        (["1,200", "0.5", "0,5"], "may have decimals or thousands"),
        (["1.2.3"], "is not a number"),
        (["-4"], "is not a number"),
        (["."], "is not a number"),
        (["1e31"], "is not a number"),
    ],
)
def test_a_cell_that_cannot_be_settled_is_named(tmp_path, cells, fault):
    with pytest.raises(InvalidInput, match=f"line 2: the popularity '{cells[0]}' {fault}"):
        popularities(tmp_path, cells)
