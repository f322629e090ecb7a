"""A real Chromium, for the tests of the pages."""

import os
import shutil
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect, sync_playwright

_OFFLINE = [
    "--disable-gpu",
    "--disable-quic",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
_PATIENCE_MS = 90_000

HOSTILE = (
    "</title></textarea></script>\"'><script>window.hacked=1</script>"
    "<img src=x onerror=window.hacked=1> **bold** \u202egnirts"
)
HOSTILE_SHOWN = HOSTILE.replace("\u202e", "\\u202e")


@contextmanager
def chromium():
    if not (program := shutil.which("chromium") or shutil.which("chromium-browser")):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Chromium is not installed")
    expect.set_options(timeout=_PATIENCE_MS)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=_OFFLINE)


@contextmanager
def watched_page(browser, **options):
    """Fails on a script error, or on anything that the content security policy had to stop."""
    faults = []
    with browser.new_context(**options) as context:
        context.set_default_timeout(_PATIENCE_MS)
        page = context.new_page()
        page.on("pageerror", faults.append)
        page.on("console", lambda line: "violates" in line.text and faults.append(line.text))
        yield page
    assert not faults


def assert_inert(page):
    """The hostile text is on the page as text, and none of it became markup."""
    text = page.locator("body").text_content()
    assert HOSTILE_SHOWN in text
    assert "\u202e" not in text + page.title()
    assert page.evaluate("window.hacked") is None
    assert not page.locator("main script, main img, main a:not([href^='/'])").count()


def fits_its_window(page):
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")
