"""A gallery in a browser."""

import pytest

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
