import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.site.server import Server

expect.set_options(timeout=120_000)


@pytest.fixture
def serve(tmp_path):
    servers = []

    def start(*options, **variables):
        servers.append(Server(tmp_path, *options, **variables))
        return servers[-1]

    yield start
    for server in servers:
        server.stop()
        print(server.output)


# Playwright's event loop must be gone before any test uses Django's database.
@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture
def page(browser):
    with browser.new_context() as context:
        page, errors = context.new_page(), []
        page.on("pageerror", lambda error: errors.append(error.message))
        page.on("console", lambda line: "Content Security Policy" in line.text and errors.append(line.text))
        yield page
    assert errors == []
