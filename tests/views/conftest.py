"""Headless Chromium or Chrome, if one is on the PATH."""

import shutil

import pytest

from my_library.views.pages import to_page

BROWSERS = ("chromium", "chromium-browser", "google-chrome")


@pytest.fixture(scope="module")
def browser():
    api = pytest.importorskip("playwright.sync_api")
    if not (program := next(filter(None, map(shutil.which, BROWSERS)), None)):
        pytest.skip("needs chromium")
    with api.sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def expect(browser):
    """Assertions that wait. The limit only keeps a failure from hanging."""
    from playwright.sync_api import expect

    expect.set_options(timeout=60_000)
    return expect


@pytest.fixture
def page(browser):
    """No test may leave a script error, a foreign request or users' markup behind."""
    context, requests, errors = browser.new_context(), [], []
    context.set_default_timeout(60_000)
    context.on("request", lambda request: requests.append(request.url))
    context.on("weberror", lambda error: errors.append(error.error))
    context.on("dialog", lambda dialog: (errors.append(dialog.message), dialog.dismiss()))
    context.on("console", lambda line: "Security Policy" in line.text and errors.append(line.text))
    yield context.new_page()
    assert not errors
    assert not any(each.locator("img[onerror], b, i").count() for each in context.pages)
    assert all(url.startswith(("file:", "data:", "http://127.0.0.1:")) for url in requests)
    context.close()


@pytest.fixture
def draw(page, tmp_path):
    """Opens the saved page of some records in a window of the given size."""

    def open_page(task, records, width=1280, height=720):
        (path := tmp_path / "saved.html").write_text(to_page(task, records), "utf-8")
        page.set_viewport_size({"width": width, "height": height})
        page.goto(path.as_uri())
        return page

    return open_page
