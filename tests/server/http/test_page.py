import csv
import json

import pytest
import requests
from playwright.sync_api import expect

from linkwalk.kb.corrections import Rule
from linkwalk.kb.neo4j.rules import correct, stored_rules
from tests.support.browsing import chromium_page
from tests.support.graphs import DBR, SAMPLE, drop, load, written
from tests.support.processes import running_server

BAND = "Page played with Plant in Zeppelin."
TEXT = "🎸 <img src=x onerror=alert(1)> Page played with Plant in Zeppelin.\nTheir driver was called Dorrit Vantongel."


@pytest.fixture(scope="module")
def page():
    with chromium_page() as page:
        yield page


def link(page, address, text):
    page.goto(address)
    page.click("#text")
    page.keyboard.press("Control+A")
    page.keyboard.type(text)
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")


def test_names_are_highlighted_and_a_click_gives_the_reasons(page, server):
    asked, errors = [], []
    page.on("request", lambda request: asked.append(request.url))
    page.on("pageerror", lambda error: errors.append(error))
    link(page, server.http, TEXT)
    expect(page.locator(".mention")).to_have_text(["Page", "Plant", "Zeppelin", "Dorrit Vantongel"])
    assert page.text_content("#result") == TEXT
    assert page.get_attribute(".mention", "data-entity").startswith("Jimmy Page")
    assert page.locator(".unlinked").all_text_contents() == ["Dorrit Vantongel"]
    page.click(".mention")
    assert page.text_content("#details h2 span") == "Jimmy Page"
    shown = page.text_content("#details")
    parts = (
        "Page → Jimmy Page",
        "links to Robert Plant (“Plant”)",
        "Larry Page",
        "The other names in the text",
    )
    assert all(part in shown for part in parts) and "pagerank" not in shown
    page.click(".unlinked")
    assert "No entity has a name like this" in page.text_content("#details")
    assert errors == [] and all(url.startswith(server.http) for url in asked)


def test_the_entities_are_drawn_and_can_be_downloaded(page, server):
    link(page, server.http, "Jimmy Page and Robert Plant met. Jimmy Page left.")
    expect(page.locator("#drawing line")).to_have_count(1)
    with page.expect_download() as download:
        page.click("#download")
    rows = csv.DictReader(download.value.path().read_text(encoding="utf-8-sig").splitlines())
    assert [(row["label"], row["mentions"]) for row in rows] == [("Jimmy Page", "2"), ("Robert Plant", "1")]


def test_on_a_phone_and_by_keyboard_the_panel_is_at_hand(page, server):
    page.set_viewport_size({"width": 390, "height": 700})
    link(page, server.http, "We went to Rome by car. " * 20)
    page.locator(".mention").first.press("Enter")
    expect(page.locator("#details")).to_be_in_viewport()
    expect(page.locator("#details")).to_be_focused()
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
    page.keyboard.press("Escape")
    expect(page.locator(".mention").first).to_be_focused()


def test_the_knowledge_base_in_the_address_is_used_or_missed_aloud(page, database, kb, server, tmp_path):
    load(database, kb, written(tmp_path / "names.csv", "id,name\nc7,Dunmere Pictures\n"))
    link(page, f"{server.http}/?kb={kb}", "It was made by Dunmere Pictures.")
    expect(page.locator("#table")).to_contain_text("Dunmere Pictures (c7)")
    assert {"sample", kb} <= set(page.locator("#kb option").all_text_contents())
    page.goto(f"{server.http}/?kb=absent")
    expect(page.locator("#status")).to_contain_text("no knowledge base “absent”")


def test_text_can_be_cut_and_pasted(page, server):
    link(page, server.http, "Rome. ")
    page.click("#text")
    for keys in ("Control+A", "Control+X", "Control+V", "Control+V"):
        page.keyboard.press(keys)
    expect(page.locator("#text")).to_have_value("Rome. Rome. ")


def test_the_panel_opens_at_its_top_for_each_name(page, server):
    page.set_viewport_size({"width": 390, "height": 500})
    link(page, server.http, "Page played with Plant in Zeppelin.")
    page.locator(".mention").first.press("Enter")
    expect(page.locator("#details")).to_contain_text("founded Google")
    page.keyboard.press("End")
    expect(page.locator("#details tr").last).to_be_in_viewport(ratio=1)
    expect(page.locator("#details h2")).not_to_be_in_viewport()
    page.locator(".mention").nth(1).press("Enter")
    expect(page.locator("#details h2")).to_contain_text("Robert Plant")
    assert page.evaluate("document.getElementById('details').scrollTop") == 0


def test_results_go_when_another_knowledge_base_is_chosen(page, database, kb, server, tmp_path):
    load(database, kb, written(tmp_path / "names.csv", "id,name\nc7,Dunmere Pictures\n"))
    link(page, server.http, "We went to Rome.")
    page.click(".mention")
    page.select_option("#kb", kb)
    expect(page.locator(".mention")).to_have_count(0)
    expect(page.locator("#details")).to_be_hidden()
    expect(page.locator("#entities")).to_be_hidden()


def test_a_pin_and_a_block_are_explained_as_corrections(page, database, kb, server, tmp_path):
    load(database, kb, written(tmp_path / "names.csv", "id,name\n1,Dunmere Pictures\n2,Ada Quill\n"))
    correct(database, kb, [Rule("pin", "The Studio", "1"), Rule("block", "", "2")])
    link(page, f"{server.http}/?kb={kb}", "We saw Ada Quill at The Studio.")
    page.click(".mention:has-text('The Studio')")
    expect(page.locator("#details")).to_contain_text("A correction pins this name.")
    expect(page.locator("#details")).not_to_contain_text("The name matches")
    page.keyboard.press("Escape")
    page.click(".mention:has-text('Ada Quill')")
    expect(page.locator("#details")).to_contain_text("A correction blocks Ada Quill.")


def test_with_a_token_the_knowledge_bases_are_listed_and_an_entity_opens(page, database, kb, tmp_path):
    load(
        database,
        kb,
        written(tmp_path / "names.csv", "id,name,description\n1,Dunmere Pictures,A film studio\n"),
    )
    with running_server("--kb", kb, env={"LINKWALK_TOKENS": "sesame"}) as server:
        page.goto(server.http)
        expect(page.locator("#token")).to_be_focused()
        page.keyboard.type("sesame")
        expect(page.locator("#kb")).to_have_value(kb)
        page.click("#text")
        page.keyboard.press("Control+A")
        page.keyboard.type("It was made by Dunmere Pictures.")
        page.click("text='Link'")
        page.click("#table a")
        expect(page.locator("#details")).to_contain_text("A film studio")
        assert "sesame" not in page.content()


@pytest.fixture(scope="module")
def writable(database):
    """A server that takes corrections to a knowledge base of its own."""
    load(database, "corrected", SAMPLE, dimensions=160)
    with running_server(
        "--kb", "corrected", "--allow-corrections", env={"LINKWALK_TOKENS": "secret"}
    ) as server:
        yield server
    drop(database, "corrected")


@pytest.fixture
def rules(database, writable, page):
    """Returns the stored rules. Each test starts with none, and with nothing to undo."""
    page.set_viewport_size({"width": 1280, "height": 800})
    yield lambda: [rule[:3] for rule in stored_rules(database, "corrected")[0]]
    correct(database, "corrected", remove=stored_rules(database, "corrected")[0])
    page.evaluate("sessionStorage.clear()")


def link_with_token(page, server, text=BAND):
    page.goto(server.http)
    page.fill("#token", "secret")
    page.fill("#text", text)
    page.click("form button")
    return page.locator(".mention")


def choose(page, mention, label):
    mention.click()
    expect(page.locator("#details")).to_contain_text("in every text")
    page.locator("#details tr", has_text=label).get_by_text("Choose").first.click()
    expect(mention).to_have_attribute("title", label)


def test_the_panel_quotes_the_text(page, server):
    link(page, server.http, "We heard Page, the guitarist.")
    page.click(".mention")
    expect(page.locator("#details")).to_contain_text("the text has “guitarist”, as its description does")


def test_only_a_page_of_a_writable_server_corrects(page, server, writable):
    link(page, server.http, BAND)
    page.click(".mention")
    expect(page.locator("#details")).to_contain_text("founded Google")
    expect(page.locator("#details .correction")).to_have_count(0)
    rule, url = {"add": [{"action": "ignore", "name": "Page"}]}, f"{writable.http}/v1/correct"
    token = {"Authorization": "Bearer secret"}
    refused = [
        requests.post(f"{server.http}/v1/correct", json=rule),
        requests.post(url, json=rule),
        requests.post(url, json=rule, headers=token | {"Origin": "http://127.0.0.1:1"}),
        requests.post(url, json=rule, headers=token | {"Sec-Fetch-Site": "same-site"}),
        requests.post(url, data=json.dumps(rule), headers=token | {"Content-Type": "text/plain"}),
    ]
    assert [reply.status_code for reply in refused] == [403, 401, 403, 403, 403]


def test_a_link_is_corrected_where_it_is_seen_and_that_is_undone(page, writable, rules):
    first = link_with_token(page, writable).first
    choose(page, first, "Larry Page")
    first.click()
    page.click("text=Ignore this name")
    expect(first).to_have_attribute("title", "No link")
    expect(page.locator("#undo")).to_be_focused()
    page.keyboard.press("Enter")
    expect(first).to_have_attribute("title", "Larry Page")
    page.click("#undo")
    expect(first).to_have_attribute("title", "Jimmy Page")
    first.click()
    page.click("text=Block this entity")
    expect(page.locator("#correction")).to_have_text(
        f"Nothing is linked to Jimmy Page ({DBR}Jimmy_Page), in every text of “corrected”."
    )
    expect(first).not_to_have_attribute("title", "Jimmy Page")
    page.click("#undo")
    expect(first).to_have_attribute("title", "Jimmy Page")
    assert rules() == []


def test_any_entity_is_found_by_typing_and_chosen(page, writable, rules):
    first = link_with_token(page, writable).first
    first.click()
    page.get_by_role("searchbox").press_sequentially("freddie mercu")
    page.locator(".hits tr", has_text="Freddie Mercury").get_by_text("Choose").click()
    expect(first).to_have_attribute("title", "Freddie Mercury")
    assert rules() == [("pin", "Page", f"{DBR}Freddie_Mercury")]


def test_after_a_reload_a_rule_can_be_undone_changed_or_removed(page, database, writable, rules):
    choose(page, link_with_token(page, writable).first, "Larry Page")
    first = link_with_token(page, writable).first
    page.click("#undo")
    expect(first).to_have_attribute("title", "Jimmy Page")
    theirs = [Rule("pin", "page", f"{DBR}Larry_Page"), Rule("block", "", f"{DBR}Robert_Plant")]
    correct(database, "corrected", theirs)
    mentions = link_with_token(page, writable)
    choose(page, mentions.first, "Jimmy Page")
    for name in ("Page", "Plant"):
        mentions.filter(has_text=name).click()
        page.click("#details >> text=Remove")
        expect(page.locator("#details")).to_be_hidden()
    assert rules() == []


def test_links_that_were_on_their_way_during_an_undo_are_not_shown(page, writable, rules):
    first = link_with_token(page, writable).first
    choose(page, first, "Larry Page")
    held = []
    page.route("**/v1/link", lambda route: held.append((route, route.fetch())), times=1)
    page.click("form button")
    while not held:
        page.wait_for_timeout(20)
    page.click("#undo")
    expect(page.locator("#undo")).to_be_hidden()
    ((route, reply),) = held
    route.fulfill(response=reply)
    expect(first).to_have_attribute("title", "Jimmy Page")


def test_undo_spares_a_later_rule_and_survives_a_lost_reply(page, database, writable, rules):
    mentions = link_with_token(page, writable)
    mentions.nth(1).click()
    page.route("**/v1/correct", lambda route: route.fetch() and route.abort(), times=1)
    page.click("text=Ignore this name")
    expect(page.locator("#refusal")).to_contain_text("does not answer")
    page.click("text=Ignore this name")
    expect(mentions.nth(1)).to_have_attribute("title", "No link")
    choose(page, mentions.first, "Larry Page")
    correct(database, "corrected", [Rule("pin", "Page", f"{DBR}Rome")])
    page.click("#undo")
    expect(page.locator("#refusal")).to_contain_text("someone has changed the rule about 'Page'")
    page.click("#undo")
    expect(page.locator("#undo")).to_be_hidden()
    assert rules() == [("pin", "Page", f"{DBR}Rome")]


def test_on_a_phone_a_correction_keeps_the_readers_place_and_a_refusal_is_seen(
    page, database, writable, rules
):
    page.set_viewport_size({"width": 390, "height": 700})
    correct(database, "corrected", [Rule("pin", "Mercury", f"{DBR}Sun")])  # so that it has five alternatives
    last = link_with_token(page, writable, "it rained all day. " * 150 + "We saw Mercury.").last
    last.click()
    page.click("#details summary")
    assert page.locator("#details").get_by_text("Choose").count() > 4
    correct(database, "corrected", [Rule("pin", "Mercury", f"{DBR}Rome")])
    page.click("text=Ignore this name")
    expect(page.locator("#refusal")).to_be_in_viewport()
    expect(last).to_have_attribute("title", "Rome")
    last.click()
    page.click("text=Ignore this name")
    expect(last).to_have_attribute("title", "No link")
    expect(last).to_be_in_viewport()
    expect(page.locator("#undo")).to_be_in_viewport()
