"""The site that `make docs` builds with Sphinx.

The pages are plain Markdown, with nothing in them for Sphinx alone. What it needs is added here as it reads them: the
menu comes from the README's table of pages, the entries of api.md from the docstrings, and the tables of parameters.md
from the declarations.
"""

import dataclasses
import importlib
import inspect
import re
import shutil
import sys
import tomllib
from pathlib import Path

from sphinx.pycode import ModuleAnalyzer

from lcs_core import Parameters
from lcs_core.parameters import fields_of
from lcs_sweeps.cli.list import parameter_tables
from lcs_sweeps.config.catalog import Catalog

project = "lcs-sweeps"
release = tomllib.loads((Path(__file__).parents[1] / "pyproject.toml").read_text("utf-8"))["project"]["version"]

# The source folder is the checkout, so that a link means the same on the site as in the files.
root_doc = "README"
include_patterns = ["README.md", "CHANGELOG.md", "docs/*.md"]
exclude_patterns = [".*", "build", "results"]

extensions = ["myst_parser", "sphinx.ext.autodoc", "sphinx.ext.napoleon"]
myst_heading_anchors = 3
smartquotes = False
default_role = "py:obj"
add_module_names = False
autodoc_member_order = "bysource"
autodoc_typehints = "description"
autodoc_typehints_description_target = "documented_params"
autodoc_preserve_defaults = True
napoleon_use_ivar = True
python_use_unqualified_type_names = True
toc_object_entries_show_parents = "hide"

html_theme = "furo"
html_title = f"{project} {release}"
html_show_copyright = False
html_show_sourcelink = False
html_theme_options = {"top_of_page_buttons": []}

# Methods of public classes that only the engine calls.
ENGINE_ONLY = {"check_size", "evaluate", "observations", "policy", "reserve", "start"}


def menu_of(readme):
    """A row of the table whose first cell has text starts a part of the menu."""
    parts = {}
    for first_cell, links in re.findall(r"^\|([^|]*)\|([^|]*)\|", readme.partition("\n## Manual\n")[2], re.M):
        if pages := re.findall(r"\]\(([\w/-]+)\.md\)", links):
            parts.setdefault(first_cell.strip(" *") or next(reversed(parts)), []).extend(pages)
    return "".join(
        "\n".join(["", "```{toctree}", ":hidden:", f":caption: {caption}", "", *pages, "```", ""])
        for caption, pages in parts.items()
    )


def entries_of(module_name):
    """A directive for each name in the module's `__all__`."""
    module = importlib.import_module(module_name)
    lines = [f".. py:module:: {module_name}", ""]
    for name in sorted(module.__all__, key=str.lower):
        value = getattr(module, name)
        if inspect.isclass(value):
            lines += [f".. autoclass:: {name}", "   :members:", "   :inherited-members: BaseException, tuple"]
        elif callable(value):
            lines += [f".. autofunction:: {name}"]
        else:
            lines += [f".. py:data:: {name}", "", *(f"   {line}" for line in docstring_of_constant(module_name, name))]
        lines.append("")
    return "\n".join(["", "```{eval-rst}", *lines, "```", ""])


def docstring_of_constant(package, name):
    """It stands below the assignment, in whichever module of the package has that."""
    homes = [home for home, module in sys.modules.items() if home.startswith(package) and name in vars(module)]
    found = (ModuleAnalyzer.for_module(home).find_attr_docs().get(("", name)) for home in homes)
    return next(lines for lines in found if lines)


def tables_of_parameters():
    """What `lcs list` prints, as Markdown."""
    catalog, lines = Catalog(None), []
    for title, rows in [*parameter_tables(catalog), *parameter_tables(catalog, "study")]:
        lines += ["", f"## {escaped(title)}", "", "| Key | Default | Meaning | Values |", "|---|---|---|---|"]
        lines += [f"| `{key}` | {' | '.join(map(escaped, others))} |" for key, *others in rows]
    return "\n".join([*lines, ""])


def escaped(text):
    return re.sub(r"[\\*_<\[|]", r"\\\g<0>", text)


def complete_page(app, page, source):
    if page == root_doc:
        source[0] += menu_of(source[0])
    elif page == "docs/parameters":
        source[0] += tables_of_parameters()
    elif page == "docs/api":
        section = re.compile(r"^## `([\w.]+)`\n.*?(?=^## |\Z)", re.M | re.S)
        source[0] = section.sub(lambda found: found[0] + entries_of(found[1]), source[0])


def complete_docstring(app, what, name, value, options, lines):
    """Link the pages that a docstring names, and list the parameters that it leaves to `lcs list`."""
    lines[:] = [re.sub(r"\bdocs/([\w-]+)\.md", r":doc:`/docs/\1`", line) for line in lines]
    if what == "class" and issubclass(value, Parameters) and dataclasses.is_dataclass(value) and "Args:" not in lines:
        at = lines.index("Raises:") if "Raises:" in lines else len(lines)
        fields = [f"    {field.name}: {field.doc} ({field.allowed()})." for field in fields_of(value).values()]
        lines[at:at] = ["Args:", *fields, ""] if fields else []


def skip_member(app, what, name, value, skip, options):
    is_tuple_field = (value.__doc__ or "").startswith("Alias for field")  # the class's docstring describes those
    is_scikit_learns = str(getattr(value, "__module__", "")).startswith("sklearn.")  # it links to their site
    return True if name in ENGINE_ONLY or is_tuple_field or is_scikit_learns or value is Parameters.idle else None


def write_index(app, error):
    if error is None:
        shutil.copy(Path(app.outdir, f"{root_doc}.html"), Path(app.outdir, "index.html"))


def setup(app):
    app.connect("source-read", complete_page)
    app.connect("autodoc-process-docstring", complete_docstring, priority=400)  # before Napoleon reads the sections
    app.connect("autodoc-skip-member", skip_member)
    app.connect("build-finished", write_index)
