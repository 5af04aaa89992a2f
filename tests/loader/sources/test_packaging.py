"""One graph in the archives, encodings and containers that it is published in."""

import json
import lzma
import zipfile

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from backports import zstd

from linkwalk import InvalidInput
from tests.support.building import built
from tests.support.graphs import LABEL, label, written

TRIPLES = "".join(label(f"Town_{number}", f"Tówn {number}") for number in range(2000)).encode()
TABLE = "id,name\n1,Zürich\n".encode()
PACKERS = {"xz": lzma.compress, "zst": zstd.compress}


@pytest.mark.parametrize("ending", PACKERS)
@pytest.mark.parametrize(("name", "content"), [("a.nt", TRIPLES), ("a.csv", TABLE)], ids=["triples", "table"])
def test_an_archive_is_read_as_its_content_and_refused_if_it_is_cut(tmp_path, ending, name, content):
    (tmp_path / name).write_bytes(content)
    (packed := tmp_path / f"{name}.{ending}").write_bytes(PACKERS[ending](content))
    assert built(packed) == built(tmp_path / name)
    packed.write_bytes(packed.read_bytes()[:-8])
    with pytest.raises(InvalidInput, match="truncated or damaged"):
        built(packed)


def test_a_zip_file_is_read_as_a_folder(tmp_path):
    with zipfile.ZipFile(path := tmp_path / "a.zip", "w") as archive:
        archive.writestr("export/names.csv", "id,name\n1,Zürich\n2,Bern\n")
        archive.writestr("../edges.csv", "source,target\n1,2\n")
        archive.writestr("__MACOSX/export/._names.csv", b"\0\5")
        archive.writestr("README", "Towns")
    assert built(path).links == {("1", "2")}
    assert sorted(file.name for file in tmp_path.iterdir()) == ["a.zip"]
    path.write_bytes(path.read_bytes()[:100])
    with pytest.raises(InvalidInput, match="damaged or encrypted zip"):
        built(path)


@pytest.mark.parametrize("encoding", ["ISO-8859-1", "windows-1252", "UTF-8"])
def test_rdf_xml_is_read_in_the_encoding_that_it_declares(tmp_path, encoding):
    things = "".join(
        f'<r:Description r:about="urn:{n}"><s:label>Besançon {n}</s:label></r:Description>'
        for n in range(999)
    )
    text = f"""<?xml version='1.0' encoding='{encoding}'?>
    <r:RDF xmlns:r="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns:s="{LABEL[:-5]}">{things}</r:RDF>"""
    (tmp_path / "a.rdf").write_bytes(text.encode(encoding))
    assert {entity["label"] for entity in built(tmp_path / "a.rdf").entities.values()} == {
        f"Besançon {n}" for n in range(999)
    }


@pytest.mark.parametrize("name", ["a.jsonl", "a.jsonld", "a.json"])
def test_json_ld_may_have_a_record_on_each_line(tmp_path, name):
    mill, forge = (
        json.dumps({"@context": {"n": LABEL}, "@id": f"urn:{name}", "n": name}) for name in ("mill", "forge")
    )
    graph = built(written(tmp_path / name, f"{mill}\n{mill[:30]}\n\n{forge}\n"))
    assert (set(graph.entities), len(graph.report.broken)) == ({"urn:mill", "urn:forge"}, 1)


def test_a_parquet_table_gives_what_its_csv_does(tmp_path):
    columns = {
        "ID": [1.0, 2.0],
        "name": ["Zürich", "Bern"],
        "aliases": [["Zurich", "Züri"], None],
        "parent": [None, 1.0],
    }
    pq.write_table(pa.table(columns), tmp_path / "a.parquet")
    table = written(tmp_path / "a.csv", "id,name,aliases,parent\n1,Zürich,Zurich|Züri,\n2,Bern,,1\n")
    assert built(tmp_path / "a.parquet") == built(table)
    with pytest.raises(InvalidInput, match="not a whole Parquet file"):
        built(written(tmp_path / "b.parquet", "id,name\n"))


def test_an_edge_may_name_its_ends_where_that_is_not_ambiguous(tmp_path):
    names = written(tmp_path / "names.csv", "id,name\n1,Ada\n2,Bo\n3,Bo\n4,1\n")
    assert built(names, written(tmp_path / "edges.csv", "source,target\nAda,4\nAda,Bo\n1,3\n")).links == {
        ("1", "4"),
        ("1", "3"),
    }


@pytest.mark.parametrize("columns", [{"name": "title"}, {"id": "title", "name": "title"}])
def test_graphrags_own_output_imports_as_it_is(data, columns):
    folder = data / "duplicates/graphrag"
    titles = pq.read_table(folder / "entities.parquet")["title"].to_pylist()
    edges = pq.read_table(folder / "relationships.parquet").to_pylist()
    pairs = {frozenset((edge["source"], edge["target"])) for edge in edges}
    graph = built(folder, columns=columns)
    assert sorted(entity["label"] for entity in graph.entities.values()) == sorted(titles)
    assert len(graph.links) == sum(len(pair) == 2 and pair <= set(titles) for pair in pairs)
    assert "the file text_units.parquet" in graph.report.unused
