import csv

import pytest
from playwright.sync_api import expect

from tests.support.browsing import chromium_page
from tests.support.graphs import load, written

TEXT = "🎸 <img src=x onerror=alert(1)> Page played with Plant in Zeppelin.\nTheir driver was called Dorrit Vantongel."


@pytest.fixture(scope="module")
def page():
    with chromium_page() as page:
        yield page


def link(page, address, text):
    page.goto(address)
    page.fill("#text", text)
    page.click("text='Link'")


def test_names_are_highlighted_and_a_click_gives_the_reasons(page, server):
    asked, errors = [], []
    page.on("request", lambda request: asked.append(request.url))
    page.on("pageerror", lambda error: errors.append(error))
    link(page, server.http, TEXT)
    expect(page.locator(".mention")).to_have_text(["Page", "Plant", "Zeppelin", "Dorrit Vantongel"])
    assert page.text_content("#result") == TEXT
    assert page.get_attribute(".mention", "data-entity").startswith("Jimmy Page")
    page.click(".mention")
    shown = page.text_content("#details")
    parts = "Page → Jimmy Page", "Plant: Robert Plant", "Larry Page", "The other names in the text"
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
    link(page, server.http, "We went to Rome by car. " * 80)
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
