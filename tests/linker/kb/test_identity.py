from dataclasses import dataclass

import pytest

from linkwalk.kb.identity import Reference, followed


@dataclass
class Rows:
    """A list whose ids are its line numbers."""

    names: list

    def labels_of(self, uris):
        return [self.names[int(uri) - 1 : int(uri)] for uri in uris]

    def ids_of(self, labels):
        return [{str(line) for line, name in enumerate(self.names, 1) if name == label} for label in labels]


@pytest.mark.parametrize(
    ("before", "now", "label"),
    [
        ("Ann Bob Cy", "Ann BOB Cy", "Bob"),
        ("Ann Bob Cy", "Ann Rob Cy", "Rob"),
        ("Bob Bob Cy", "Bob Rob Cy", "Rob"),
        ("Ann Bob Cy", "Ann Cy Cy", "Cy"),
        ("Ann Bob Cy", "Bob Ann Cy", None),
        ("Ann Bob Cy", "Di Ed Bob", None),
        ("Ann Bob Cy", "Ann Cy", None),
        ("Bob Bob", "Bob Di Bob", None),
        ("Ann Bob", "Ann", None),
    ],
)
def test_a_renamed_row_is_followed_and_a_renumbered_one_is_lost(before, now, label):
    (after,) = followed([Reference("2", "Bob")], Rows(now.split()), Rows(before.split()))
    assert after == (Reference("2", label) if label else Reference("2", "Bob", is_lost=True))


def test_a_lost_reference_returns_only_with_its_own_name():
    lost, before = Reference("2", "Bob", is_lost=True), Rows(["Ann", "Cy"])
    assert followed([lost], Rows(["Ann", "Di"]), before) == [lost]
    assert followed([lost], Rows(["Ann", "Bob"]), before) == [Reference("2", "Bob")]
