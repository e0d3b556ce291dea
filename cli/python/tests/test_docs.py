"""Runs the manual's Python examples and the tests that they define, and follows its links."""

import inspect
import re
from pathlib import Path

import pytest

CHECKOUT = Path(__file__).parents[3]
PAGES = {
    str(page.relative_to(CHECKOUT)): page.read_text("utf-8")
    for pattern in ("*.md", "testdata/*.md", "docs/**/*.md")
    for page in sorted(CHECKOUT.glob(pattern))
}


@pytest.mark.parametrize("page", [page for page, text in PAGES.items() if "```python" in text])
def test_examples_run(page, monkeypatch, tmp_path):
    monkeypatch.chdir(CHECKOUT)
    names = {}
    for block in re.findall(r"```python\n(.*?)```", PAGES[page], re.DOTALL):
        exec(block, names)
    for name, function in names.items():
        if name.startswith("test_") and inspect.isfunction(function):
            function(tmp_path)


def test_links_lead_somewhere():
    broken = []
    for page, text in PAGES.items():
        for name, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", text):
            target = (CHECKOUT / page).parent / name if name else CHECKOUT / page
            if not target.exists() or (anchor and anchor not in anchors(target)):
                broken.append(f"{page}: {name}#{anchor}")
    assert broken == []


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}
