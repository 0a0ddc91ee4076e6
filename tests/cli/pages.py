"""Opens the pages that walltally writes, in one headless Chromium for each module of tests."""
import json
import sys
from pathlib import Path

import pytest
from harness import ROOT, tool, walltally

sys.path.append(str(ROOT / "benchmarks" / "pictures"))
from browser import Browser  # noqa: E402


class Tab(Browser):
    def show(self, *arguments, status=0, **options):
        """Opens the page of a verb and its arguments."""
        walltally(arguments[0], "--html", "page.html", *arguments[1:], status=status)
        self.open(Path("page.html"), **options)

    def each(self, selector, expression="each.textContent"):
        self.settle()
        return self.evaluate(
            f"[...document.querySelectorAll({json.dumps(selector)})].map(each => {expression})")

    def text(self, selector):
        return " ".join(self.each(selector))

    def boxes(self, selector):
        return self.each(selector, "each.getBoundingClientRect().toJSON()")

    def type(self, selector, *keys):
        self.each(selector, "each.focus()")
        for key in keys:
            self.press(key)


@pytest.fixture(scope="module")
def browser():
    opened = Tab(tool("chromium"))
    yield opened
    opened.close()


@pytest.fixture
def tab(browser):
    """Whatever else a test checks, its page must raise no error and fetch nothing."""
    yield browser
    assert browser.complaints == []
    assert [url for url in browser.requests if not url.endswith("/page.html")] == []
