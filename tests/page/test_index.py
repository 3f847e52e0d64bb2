"""A gallery in a browser."""

import pytest

from beggar.game.records import REGISTER
from beggar.jobs import gallery
from tests.page.test_layout import TOO_SMALL
from tests.support.games import CASELLA, RECORD

pytestmark = pytest.mark.slow

MARKUP = '</title><b>"{{ 1 }}&amp;<img src=x>'


def test_a_gallery_keeps_text_as_text_fits_a_phone_and_links_both_ways(beggar, browser, tmp_path):
    given = "--title", MARKUP, "--finder", MARKUP, "--shuffled", 1, "--players", 52
    assert beggar("gallery", tmp_path, "J-/--", RECORD, CASELLA, *given).code == 0
    page, asked = browser.new_page(offline=True, viewport={"width": 320, "height": 640}), []
    page.on("request", lambda request: asked.append(request.url))
    page.goto((tmp_path / "index.html").as_uri())
    assert page.title() == page.inner_text("h1") == MARKUP
    assert page.evaluate("document.documentElement.scrollWidth") == 320
    font = page.get_by_text(RECORD).evaluate("deal => getComputedStyle(deal).fontFamily")
    assert "monospace" in font
    page.get_by_role("row").filter(has_text="J-/--").filter(has_text=MARKUP).get_by_role(
        "link"
    ).click()
    assert page.inner_text("h1") == f"5 cards for 2 players ({MARKUP})"
    assert page.locator("b, img").count() == 0
    page.get_by_role("link", name="All games").click()
    assert page.title() == MARKUP and page.locator("b, img").count() == 0
    assert len(asked) == 3 and all(url.startswith(tmp_path.as_uri()) for url in asked)
    page.close()


def test_the_register_starts_with_a_summary_and_the_reader_chooses(
    beggar, browser, tmp_path, monkeypatch
):
    monkeypatch.setattr(gallery, "REGISTER", [one for one in REGISTER if one.players in (2, 6)])
    assert beggar("gallery", tmp_path).code == 0
    page = browser.new_page(offline=True, viewport={"width": 375, "height": 553})
    page.goto((tmp_path / "index.html").as_uri())
    assert page.evaluate("document.documentElement.scrollWidth") == 375
    assert page.evaluate(TOO_SMALL) == []
    rows = page.locator("tr[id]:visible")
    page.get_by_label("Rules").select_option("kingplayer")
    page.get_by_label("Players").select_option("6")
    assert "none known" in rows.first.inner_text()
    page.get_by_label("Rules").select_option("camicia")
    page.get_by_label("Players").select_option("2")
    assert "4,663" in rows.first.inner_text()
    assert "Published at https://github.com/N1k06" in rows.nth(1).inner_text()
    page.get_by_label("Rules").select_option("standard")
    page.get_by_label("Players").select_option("6")
    assert rows.first.inner_text().split()[:3] == ["6", "47", "proven"]
    assert set(rows.locator("[data-title=Players]").all_inner_texts()) == {"6"}
    for place in (0, -1):
        page.get_by_label("Players").select_option("6")
        row = rows.nth(place).inner_text()
        rows.nth(place).get_by_role("link").first.click()
        assert "for 6 players" in page.inner_text("h1")
        page.get_by_role("link", name="All games").click()
        assert page.inner_text("tr:target") == row
    page.get_by_role("link", name="Play a deal of your own").click()
    page.wait_for_selector("#shuffle")
    page.close()
