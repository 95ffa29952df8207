"""Every command and Python example of the manual runs, in order, in one empty folder per page."""

import json
import re
import sys
import tomllib

import pytest
import yaml

from lcs_core import ACS2, UCS, XCS, YACS, ZCS, Budget, QLearning, Record
from lcs_core.parameters import fields_of
from lcs_sweeps.config.cluster import Cluster
from lcs_sweeps.config.search import Search
from support.docs import steps_of
from support.reader import follow_page, shrink
from support.sweeps import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
# test_install.py runs the tutorial, from a wheel.
WITH_EXAMPLES = [page for page in PAGES if any(steps_of(page)) and page.name != "tutorial.md"]


@pytest.mark.parametrize("page", WITH_EXAMPLES, ids=lambda page: page.name)
@pytest.mark.slow
def test_the_examples_of_a_page_run(monkeypatch, tmp_path, page):
    shrink(monkeypatch)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", [str(tmp_path), *sys.path])
    follow_page(page)


@pytest.mark.parametrize("page", [*PAGES, ROOT / "CHANGELOG.md"], ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", linked.read_text(encoding="utf-8"), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


def test_the_readme_lists_every_page():
    readme = (ROOT / "README.md").read_text(encoding="utf-8")
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in readme] == []


@pytest.mark.parametrize("cls", [ZCS, YACS, XCS, UCS, ACS2, QLearning, Budget, Record, Cluster, Search])
def test_every_parameter_is_in_the_manual(cls):
    manual = "".join(page.read_text(encoding="utf-8") for page in PAGES)
    assert [name for name in fields_of(cls) if not re.search(rf"[`.]{name}[`=]", manual)] == []


def test_the_api_reference_has_every_module_with_public_names():
    packages = {"lcs_core": "lcs_core", "analysis": "lcs_analysis", "sweeps": "lcs_sweeps"}
    public = {
        ".".join([package, *file.relative_to(ROOT / folder).with_suffix("").parts]).removesuffix(".__init__")
        for folder, package in packages.items()
        for file in (ROOT / folder).rglob("*.py")
        if re.search(r"^__all__\b", file.read_text(encoding="utf-8"), re.M)
    }
    public -= {"lcs_core.jit", "lcs_sweeps.cli"}  # these only pass names on, inside
    assert set(re.findall(r"^## `(.*)`", (ROOT / "docs/api.md").read_text(encoding="utf-8"), re.M)) == public


def test_the_changelog_and_the_citation_are_of_this_version():
    version = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]["version"]
    assert re.findall(r"^## (\d\S*)", (ROOT / "CHANGELOG.md").read_text(encoding="utf-8"), re.M)[0] == version
    assert yaml.safe_load((ROOT / "CITATION.cff").read_text(encoding="utf-8"))["version"] == version


def test_the_notebook_stores_no_output():
    cells = json.loads((ROOT / "examples/tutorial.ipynb").read_text(encoding="utf-8"))["cells"]
    assert [cell["id"] for cell in cells if cell.get("outputs")] == []
