"""OBO as it is published, in versions 1.0 to 1.4. The small files are model-written."""

import gzip
import re

import pytest

from linkwalk import InvalidInput
from tests.support.building import built
from tests.support.graphs import written

OBO = "http://purl.obolibrary.org/obo/"
HEAD = "format-version: 1.2\ndate: 13:45:2020 25:61\n\n[Term]\nid: B:1\nname: songbird\n\n[Term]\nid: B:2\n"


def term(tmp_path, lines):
    graph = built(written(tmp_path / "a.obo", HEAD + lines))
    return graph, graph.entities[f"{OBO}B_2"]


@pytest.mark.parametrize(
    ("line", "label"),
    [
        ("name: wren ! a small one", "wren"),
        ('name: wren {source="a {b} ! c", rank=2} ! a small one', "wren"),
        ("name: 2-{[4-(amino)phenyl]thio}ethanol", "2-{[4-(amino)phenyl]thio}ethanol"),
        ("name: Yahoo! bird", "Yahoo! bird"),
        (r"name: wren \! \{tiny\}\Wbird", "wren ! {tiny} bird"),
        ("name: winter \\\nwren", "winter wren"),
        ("! a comment\n  name:wren\r\nour_own_tag: anything [", "wren"),
    ],
)
def test_a_name_is_read_less_its_comment_and_its_modifiers(tmp_path, line, label):
    graph, entity = term(tmp_path, line)
    assert (entity["label"], graph.report.broken) == (label, [])


def test_synonyms_have_their_scope_in_every_version(tmp_path):
    graph, entity = term(
        tmp_path,
        'name: wren\nexact_synonym: "jenny" []\nsynonym: "troglodyte ! \\"cave\\"" EXACT old [A:b c]\n'
        'synonym: "tit" []\nbroad_synonym: "bird" []\ndef: "It sings." [X:Smith and Jones 1999]\n'
        'xref: BIRD BOOK:12-4 "page"\nxref: http://example.org/Category\\:Wren\nrelationship: mimics B:1 ! songbird',
    )
    assert {name for name, _ in graph.aliases} == {"jenny", 'troglodyte ! "cave"'}
    assert {name for name, _ in graph.related} == {"tit", "bird"}
    assert entity["abstract"] == "It sings."
    assert entity["same_as"] == {"B:2", "BIRD BOOK:12-4", "http://example.org/Category:Wren"}
    assert graph.links == {(f"{OBO}B_2", f"{OBO}B_1")}


def test_a_broken_line_costs_only_itself_and_is_named(tmp_path):
    graph, entity = term(
        tmp_path, 'synonym: "unclosed EXACT []\njust words\nis_a:\nname: wren\n\n[Term]\nname: lost'
    )
    assert entity["label"] == "wren"
    assert sorted(int(line.split(":")[1]) for line in graph.report.broken) == [10, 11, 12, 15]


def test_another_encoding_is_named(tmp_path):
    (tmp_path / "a.obo").write_bytes(f"{HEAD}name: mésange".encode("latin-1"))
    with pytest.raises(InvalidInput, match=":10: not UTF-8"):
        built(tmp_path / "a.obo")


@pytest.mark.parametrize("name", ["cells/cl.obo.gz", "anatomy/uberon.obo.gz"])
def test_a_published_ontology_that_breaks_the_format_has_all_its_live_terms(data, name):
    stanzas = re.split(r"\n(?=\[)", gzip.decompress((path := data / "domains" / name).read_bytes()).decode())
    live = [
        stanza
        for stanza in stanzas
        if stanza.startswith("[Term]") and "\nname: " in stanza and "is_obsolete: true" not in stanza
    ]
    graph = built(path)
    assert (len(graph.entities), graph.report.broken) == (len(live), [])
