import pytest

from linkwalk.kb.cells import Cell, cells_of, public_cells, statable


@pytest.mark.parametrize(
    ("value", "parts"),
    [
        ("New York", ["New York"]),
        ("Jedi Order|Galactic Republic", ["Jedi Order", "Galactic Republic"]),
        ("Москва", ["Москва"]),
        ("1861", ["1861"]),
        ("1961-08-04", ["1961"]),
        ("04/08/1961", ["1961"]),
        *(
            (value, [])
            for value in ("85000", "19.99", "A00123", "EMP-0042", "ada@example.org", "https://example.org")
        ),
        *(
            (value, [])
            for value in (
                "9f1c2e4a-77aa-4b1e-beef-0a1b2c3d4e5f",
                "true",
                "85000 EUR",
                "$85 per hour",
                "1850.2000",
                "+44 20 7946 2000",
                "so on " * 5,
            )
        ),
    ],
)
def test_ids_amounts_and_long_texts_are_not_looked_for(value, parts):
    assert statable(value) == parts


def test_a_private_cell_stays_private_as_it_is_stored():
    cells = [Cell("private", "yes\x1fno"), Cell("ward", "Oncology", is_private=True)]
    stored = [cell.stored() for cell in cells]
    assert "Oncology" not in stored[1]
    assert (list(cells_of(stored)), public_cells(stored)) == (cells, cells[:1])
