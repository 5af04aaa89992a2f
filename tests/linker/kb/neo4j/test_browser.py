"""Drives the real Neo4j Browser."""

import re
from importlib.resources import files

import pytest
from playwright.sync_api import expect

from tests.support.browsing import chromium_page
from tests.support.graphs import load, query, written
from tests.support.processes import run, wait_until

BLUE, GREY, ORANGE = "steelblue", "gainsboro", "orange"


@pytest.fixture(scope="module")
def browser(neo4j, sample):
    """Signed in and styled, as a user would."""
    with chromium_page(1280, 900) as page:
        page.goto(run("linkwalk", "db", "style").stdout.strip())
        page.get_by_test_id("password").fill(neo4j.password)
        page.get_by_test_id("connect").click()
        run_editor(page, ":style")
        expect(page.get_by_test_id("frame").first).to_contain_text("LinkwalkEntity")
        # Browser saves both a moment after it shows them, and the next page needs them.
        wait_until(
            lambda: all(secret in str(page.context.storage_state()) for secret in (BLUE, neo4j.password))
        )
        yield page


def run_editor(page, expected):
    page.get_by_test_id("activeEditor").get_by_text(expected).first.wait_for()
    page.get_by_text("Database access not available").wait_for(state="hidden")
    page.get_by_test_id("editor-Run").click()


def drawn(page, *command, stdin="", arrows=True):
    """The colour of each caption, less its spaces, and the kinds of arrow."""
    printed = run("linkwalk", *command, "--kb", "sample", "--browser", stdin=stdin).stderr
    page.goto(re.search(r"http://\S+", printed)[0])
    run_editor(page, "pages")
    if arrows:
        page.locator("g.relationship").first.wait_for(state="attached")
    expect(page.locator(f"circle.b-outline[fill={BLUE}]").first).to_be_attached()
    nodes = {
        "".join(node.text_content().split()): node.locator("circle.b-outline").get_attribute("fill")
        for node in page.locator("g.node").all()
    }
    return nodes, set(page.locator("g.relationship").all_text_contents())


def test_a_candidates_link_draws_the_way_to_each_entity(browser):
    nodes, arrows = drawn(browser, "candidates", "Paris")
    assert nodes["Paris"] == nodes["ParisHilton"] == nodes["Paris,Texas"] == BLUE
    assert ORANGE in nodes.values() and any(arrow.startswith("DISAMB") for arrow in arrows)


def test_an_ampersand_does_not_cut_the_query(browser):
    assert drawn(browser, "candidates", "AT&T", arrows=False)[0]["AT&T"] == BLUE


def test_a_documents_link_draws_the_links_among_its_entities(browser):
    nodes, arrows = drawn(browser, "link", stdin="Page played with Plant in Led Zep")
    assert nodes["JimmyPage"] == nodes["RobertPlant"] == nodes["LedZeppelin"] == BLUE
    assert nodes["LedZep"] == GREY and "LarryPage" not in nodes and "LINKS_TO" in arrows


def saved(database, name, old="", new=""):
    text = files("linkwalk_cypher").joinpath(f"browser/{name}.cypher").read_text()
    return query(database, text.replace("'' AS kb", "'sample' AS kb").replace(old, new))


@pytest.mark.parametrize(
    ("typed", "label"), [("Paris", "Paris Hilton"), ("AT&T", "AT&T"), ("ZURICH", "Zürich"), ("東京", "Tokyo")]
)
def test_the_saved_candidates_query_takes_a_name_as_typed(database, sample, typed, label):
    paths = saved(database, "candidates", "'Paris'", f"'{typed}'")
    assert label in [path.end_node["label"] for (path,) in paths[:5]]


def test_the_saved_candidates_query_spells_names_as_the_loader_does(database, kb, tmp_path):
    labels = ["J. R. R. Quill", "Acme.com", "Łódź", "Große Straße", "C++", "!!!", "हिन्दी"]
    load(
        database,
        kb,
        written(tmp_path / "a.csv", "id,name\n" + "".join(f"{label},{label}\n" for label in labels)),
    )
    for label in labels:
        paths = saved(database, "candidates", "'Paris' AS typed, 'sample'", f"'{label}' AS typed, '{kb}'")
        assert [path.end_node["label"] for (path,) in paths] == [label]


def test_the_other_saved_queries_run_as_pasted(database, sample):
    assert "Jimmy Page" in [path.end_node["label"] for (path,) in saved(database, "neighbours")]
    assert ["sample", sample.id, sample.entities] in [row[:3] for row in saved(database, "overview")]
