"""Many figures as a PDF file each.

A PDF embeds the glyphs that it uses, and cutting them out of the font takes longer than drawing a figure. So the
figures are drawn as the pages of one document, which cuts each font once, and the document is then split.
"""

import io
from collections.abc import Iterable
from typing import Any

from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.figure import Figure
from pypdf import PageObject, PdfReader, PdfWriter
from pypdf.generic import DictionaryObject, NameObject

from .style import DPI, NO_DATES, styled


@styled
def render_pdfs(figures: Iterable[Figure]) -> list[bytes]:
    """The same figures give the same bytes. There must be one at least."""
    content = io.BytesIO()
    with PdfPages(content, metadata=NO_DATES[".pdf"]) as pages:
        for figure in figures:
            pages.savefig(figure, dpi=DPI)
    document = PdfReader(content)
    return [_file_of(page, document) for page in document.pages]


def _file_of(page: PageObject, document: PdfReader) -> bytes:
    page[NameObject("/Resources")] = _own_resources(page)
    writer, content = PdfWriter(), io.BytesIO()
    writer.pdf_header, writer.metadata = document.pdf_header, document.metadata
    writer.add_page(page)
    writer.write(content)
    return content.getvalue()


def _own_resources(page: Any) -> DictionaryObject:
    """The pages share one list of fonts, markers and images. A file gets those that its page names."""
    words, own = set(page["/Contents"].get_data().split()), DictionaryObject()
    for kind, reference in page["/Resources"].items():
        if isinstance(listed := reference.get_object(), DictionaryObject):
            listed = DictionaryObject({name: each for name, each in listed.items() if name.encode() in words})
        own[kind] = listed
    return own
