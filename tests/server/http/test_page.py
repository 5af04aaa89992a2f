from playwright.sync_api import expect

from tests.support.browsing import chromium_page

TEXT = "🎸 <img src=x onerror=alert(1)> Page played with Plant in Zeppelin.\nSo did Dorrit Vantongel."


def test_names_are_highlighted_and_a_click_gives_the_reasons(server):
    with chromium_page() as page:
        asked, errors = [], []
        page.on("request", lambda request: asked.append(request.url))
        page.on("pageerror", lambda error: errors.append(error))
        page.goto(server.http)
        page.fill("#text", TEXT)
        page.click("text='Link'")
        expect(page.locator(".mention")).to_have_text(
            ["Page", "Plant", "Zeppelin", "Dorrit Vantongel"], timeout=60_000
        )
        assert page.text_content("#result") == TEXT
        assert page.locator(".unlinked").all_text_contents() == ["Dorrit Vantongel"]
        page.click(".mention")
        assert page.text_content("#details h2") == "Jimmy Page"
        assert all(
            part in page.text_content("#details")
            for part in ("Page → Jimmy Page", "Plant: Robert Plant", "Larry Page")
        )
        page.fill("#kb", "absent")
        page.click("text='Link'")
        expect(page.locator("#status")).to_contain_text("no knowledge base 'absent'", timeout=60_000)
    assert errors == [] and all(url.startswith(server.http) for url in asked)
