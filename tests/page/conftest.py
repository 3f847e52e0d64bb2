import shutil

import pytest
from playwright.sync_api import sync_playwright

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
SOFTWARE_GPU = ["--enable-unsafe-webgpu", "--use-webgpu-adapter=swiftshader"]


@pytest.fixture(scope="package")
def browser():
    chromium = shutil.which("chromium") or pytest.skip("needs chromium on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=QUIET + SOFTWARE_GPU)


@pytest.fixture
def show(browser, tmp_path):
    """Open some HTML as a file. It must raise no error, and ask for nothing else."""
    file, faults = tmp_path / "page.html", []
    own = file.as_uri(), "blob:"  # A worker's script is a blob that the page has made.
    page = browser.new_context(reduced_motion="reduce", offline=True).new_page()
    page.on("pageerror", lambda error: faults.append(error))
    page.on("request", lambda asked: asked.url.startswith(own) or faults.append(asked.url))

    def load(html):
        file.write_text(html, "utf-8")
        page.goto(file.as_uri())
        return page

    yield load
    page.context.close()
    assert faults == []
