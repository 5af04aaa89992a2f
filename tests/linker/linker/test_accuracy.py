"""Floors on real tune gold. The shipped weights were fitted on it, so these catch faults, and measure nothing."""

import bz2
import re
from contextlib import ExitStack
from urllib.parse import unquote

import pytest

from linkwalk import Linker, Options
from linkwalk.files.gold import read_gold
from linkwalk.training.evaluation import end_to_end, evaluate
from tests.support.graphs import DBR, drop, load

DOCUMENTS = 30
_TITLE = re.compile(f"<{DBR}([^>]*)>")
_NAMED = re.compile(f"<{DBR}(([^>(,]*)[^>]*)>")
_POINTER = re.compile(f"{_TITLE.pattern} <[^>]*> {_TITLE.pattern}")


def write_slice(folder, golds, wikigraph):
    """The gold's entities, the pages that share a mention's name, and those that such pages lead to."""
    names = {mention.text.lower().replace(" ", "_") for gold in golds for mention in gold.mentions}
    kept = {unquote(uri.rpartition("resource/")[2]) for gold in golds for uris in gold.uris for uri in uris}
    unpacked = {
        path.name.partition("_en")[0]: bz2.decompress(path.read_bytes()).decode()
        for path in wikigraph.iterdir()
    }
    pointers = {name: _POINTER.findall(unpacked[name]) for name in ("redirects", "disambiguations")}
    kept |= {
        title for title, name in _NAMED.findall(unpacked["labels"]) if name.removesuffix("_").lower() in names
    }
    for name in ("redirects", "disambiguations", "redirects"):
        kept |= {target for source, target in pointers[name] if source in kept}
    kept |= {source for source, target in pointers["redirects"] if target in kept}
    for name, text in unpacked.items():
        about = (line for line in text.split("\n") if line[len(DBR) + 1 : line.find(">")] in kept)
        lines = (f"{line}\n" for line in about if kept.issuperset(_TITLE.findall(line)))
        (folder / f"{name}.nt").write_text("".join(lines), encoding="utf-8")


@pytest.fixture(scope="module")
def on_a_slice(data, database, tmp_path_factory):
    """The figures of some tune documents against a slice of wikigraph."""
    golds = read_gold(data / "gold/plain/tune/wiki-fair.jsonl", print)[:DOCUMENTS]
    write_slice(folder := tmp_path_factory.mktemp("slice"), golds, data / "wikigraph")
    load(database, "slice", folder, dimensions=64)
    with Linker("slice") as linker:
        figures = {
            "given": evaluate(linker, golds, Options(min_confidence=0)).micro_accuracy,
            "plain": end_to_end(linker, golds, Options())["f1"],
            "lower case": end_to_end(linker, golds, Options(), lower)["f1"],
        }
    drop(database, "slice")
    return figures


@pytest.mark.parametrize(
    ("figure", "floor"),
    [
        ("given", 80),
        ("plain", 73),
        ("lower case", 65),
        ("given", 85),
        ("plain", 75),
    ],
)
def test_names_are_linked_against_a_slice_of_wikigraph(on_a_slice, figure, floor):
    assert on_a_slice[figure] > floor


def test_terms_are_linked_against_a_whole_vocabulary(data, database, kb, linker_of):
    folder = data / "domains/diseases"
    golds = read_gold(folder / "tune.jsonl", print)[: 2 * DOCUMENTS]
    load(database, kb, folder / "names.csv.gz", folder / "edges.csv.gz")
    linker = linker_of(kb)
    assert evaluate(linker, golds, Options(min_confidence=0)).micro_accuracy > 75
    assert end_to_end(linker, golds, Options())["f1"] > 62


def lower(text):
    return "".join(letter.lower()[0] for letter in text)


@pytest.fixture
def linker_of():
    with ExitStack() as stack:
        yield lambda kb: stack.enter_context(Linker(kb))
