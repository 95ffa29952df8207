import io
import shutil
import subprocess

import numpy as np
import pytest
from matplotlib.figure import Figure
from pypdf import PdfReader

from lcs_analysis.figures.pdf import render_pdfs
from lcs_analysis.figures.style import render


def plain() -> Figure:
    figure = Figure(figsize=(2, 1.5))
    figure.text(0.1, 0.5, "Woods τ")
    return figure


def busy() -> Figure:
    """It has every kind of resource that a page can name."""
    figure = Figure(figsize=(3, 2))
    axes = figure.add_subplot()
    axes.imshow(np.random.default_rng(0).random((40, 40)), extent=(0, 4, 0, 4))
    axes.pcolormesh([0, 1], [0, 1], [[0, 1], [2, 3]], shading="gouraud")
    axes.fill_between([0, 4], [1, 2], [2, 3], alpha=0.3, hatch="//")
    axes.plot(range(5), "o")
    axes.set_title("Difference", weight="bold")
    return figure


def test_each_file_has_one_figure_at_its_size_with_its_text_and_no_date():
    files = [PdfReader(io.BytesIO(content), strict=True) for content in render_pdfs([plain(), busy()])]
    (first,), (second,) = (file.pages for file in files)
    assert (list(first.mediabox), list(second.mediabox)) == ([0, 0, 144, 108], [0, 0, 216, 144])
    assert first.extract_text() == "Woods τ"
    assert "Woods" not in second.extract_text()
    assert all(file.metadata.creation_date is None for file in files)


def test_a_file_embeds_its_own_font_as_true_type_and_nothing_of_other_figures():
    resources = PdfReader(io.BytesIO(render_pdfs([busy(), plain()])[1])).pages[0]["/Resources"]
    fonts = [font["/DescendantFonts"][0] for font in resources["/Font"].values()]
    assert {font["/BaseFont"].partition("+")[2] for font in fonts} == {"DejaVuSans"}
    assert all("/FontFile2" in font["/FontDescriptor"] for font in fonts)
    assert not any(resources[kind] for kind in ("/XObject", "/Pattern", "/Shading"))


def test_the_same_figures_give_the_same_bytes():
    assert render_pdfs([plain(), busy()]) == render_pdfs([plain(), busy()])


@pytest.mark.skipif(not shutil.which("pdftoppm"), reason="needs Poppler")
def test_a_file_looks_as_that_of_the_figure_alone():
    def pixels(content: bytes) -> bytes:
        return subprocess.run(["pdftoppm", "-"], input=content, capture_output=True, check=True).stdout

    alone = [render(figure, ".pdf") for figure in (plain(), busy())]
    assert list(map(pixels, render_pdfs([plain(), busy()]))) == list(map(pixels, alone))
