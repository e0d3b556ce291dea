"""Runs the manual's Python examples as they stand, and the tests that they define."""

import inspect
import re

import pytest


@pytest.mark.parametrize("page", ["README.md", "docs/python.md"])
def test_examples_run(page, checkout, monkeypatch, tmp_path):
    monkeypatch.chdir(checkout)
    blocks = re.findall(r"```python\n(.*?)```", (checkout / page).read_text("utf-8"), re.DOTALL)
    assert blocks
    names = {}
    for block in blocks:
        exec(block, names)
    for name, function in names.items():
        if name.startswith("test_") and inspect.isfunction(function):
            function(tmp_path)
