"""Python 3.11.0 to 3.11.4 match a possessive repeat of a group wrongly (CPython's gh-106052), and Debian 12 has 3.11.2.

`(?>(?:ab)*)` means the same as `(?:ab)*+`, and works there. A possessive repeat of one character is safe.
"""

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
POSSESSIVE_GROUP = re.compile(r"(?<!\\)\)(?:[*+?]|\{+[\d,]+\}+)\+")


@pytest.mark.parametrize("folder", ["cli", "client", "linker", "loader", "server"])
def test_no_regular_expression_repeats_a_group_possessively(folder):
    paths = list((ROOT / folder).rglob("*.py"))
    lines = [line for path in paths for line in path.read_text(encoding="utf-8").splitlines()]
    patterns = [line for line in lines if "(?:" in line]
    assert paths
    assert list(filter(POSSESSIVE_GROUP.search, patterns)) == []
