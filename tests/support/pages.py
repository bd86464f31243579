"""Finding one's way in the dashboard."""

import pytest

playwright = pytest.importorskip("playwright.sync_api")
expect = playwright.expect
expect.set_options(timeout=30_000)

MARKUP = '<img src=x onerror="document.title=1"><b id="injected">bold</b>'


def decide(server, **row):
    return server.http.post("/v1/decide", json=row).raise_for_status().json()


def open_tab(page, name):
    page.get_by_role("navigation").get_by_role("link", name=name).click()


def section(page, name):
    return page.get_by_role("region", name=name, exact=True)
