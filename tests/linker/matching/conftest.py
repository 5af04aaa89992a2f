"""The names and aliases in these tests are model-written."""

import zipfile
from pathlib import Path

import pytest

from linkwalk.matching import FormalName, Matcher, MatcherModel

SAVED = Path(__file__).parent / "saved"


@pytest.fixture(scope="session")
def names():
    return [
        FormalName("pm", "Philip Morris International Inc", types=("Company",)),
        FormalName("moors", "Phil Moors", types=("Person",)),
        FormalName("mi", "Morris Industries", types=("Company",)),
        FormalName("mit", "Massachusetts Institute of Technology"),
        FormalName("sg", "Société Générale S.A.", ("SocGen",), ("Company",)),
        FormalName("jrr", "John Ronald Reuel Tolkien", types=("Person",)),
        FormalName("ct", "Christopher Tolkien", types=("Person",)),
        FormalName("nab", "National Association of Broadcasters"),
        FormalName("c", "C"),
        FormalName("cpp", "C++"),
        FormalName("tokyo", "東京大学"),
        FormalName("a11", "Apollo 11"),
        FormalName("a12", "Apollo 12"),
    ]


@pytest.fixture(scope="session")
def format_1(tmp_path_factory):
    """A model and an index as the first release saved them. Never write this archive again."""
    folder = tmp_path_factory.mktemp("format_1")
    with zipfile.ZipFile(SAVED / "format_1.zip") as archive:
        archive.extractall(folder)
    return folder


@pytest.fixture(scope="session")
def model(format_1):
    return MatcherModel.load(format_1 / "model")


@pytest.fixture(scope="session")
def untrained(names):
    return Matcher(names)


@pytest.fixture(scope="session", params=["untrained", "trained"])
def matcher(request, names, model):
    return Matcher(names, model if request.param == "trained" else None)
