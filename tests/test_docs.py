"""Every command and Python example of the manual runs, in order, in one empty folder per page."""

import json
import re
import sys
import tomllib

import pytest
import yaml

from lcs_core.parameters import fields_of
from lcs_core.store.schema import built_in_classes
from lcs_core.training.protocol import PROTOCOLS
from lcs_sweeps.cli.list import parameter_tables
from lcs_sweeps.config.catalog import Catalog
from lcs_sweeps.config.keys import SETTINGS
from lcs_sweeps.studies.claims import Written
from lcs_sweeps.studies.explaining import Explain
from lcs_sweeps.studies.study_file import Heading, Tuning
from support.docs import steps_of
from support.reader import follow_page, shrink
from support.sweeps import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
# test_install.py runs the tutorial, from a wheel.
WITH_EXAMPLES = [page for page in PAGES if any(steps_of(page)) and page.name != "tutorial.md"]

OF_A_STUDY = [Heading, Tuning, Written, Explain]
WITH_PARAMETERS = [*built_in_classes().values(), *PROTOCOLS.values(), *SETTINGS.values(), *OF_A_STUDY]
# An option or a file fills these.
NOT_TYPED = {"Cluster": {"kind"}, "GridWorld": {"cells"}, "Table": {"data"}}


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


@pytest.fixture(scope="module")
def documented():
    """The name and the meaning of each parameter on the site's page of them."""
    tables = [*parameter_tables(Catalog(None)), *parameter_tables(Catalog(None), "study")]
    return {(key.rpartition(".")[2], meaning) for table in tables for key, _, meaning, _ in table.rows if meaning}


@pytest.mark.parametrize("cls", WITH_PARAMETERS, ids=lambda cls: cls.__name__)
def test_every_parameter_is_in_the_reference_with_its_meaning(documented, cls):
    missing = {name for name, field in fields_of(cls).items() if (name, field.doc) not in documented}
    assert missing == NOT_TYPED.get(cls.__name__, set())


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_keys_that_a_page_names_exist(documented, page):
    """A code block may set a plug-in's parameters, and is run."""
    prose = re.sub(r"^```.*?^```", "", page.read_text(encoding="utf-8"), flags=re.M | re.S)
    sections = "algorithm|env|protocol|budget|record|cluster|search|tuning"
    named = re.findall(rf"[` '](?:{sections})\.(?!py`)([a-z_0-9]+)[`=.]", prose)
    assert set(named) - {name for name, _ in documented} == set()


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
