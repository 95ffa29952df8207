"""A report's page and its figures, as a reader meets them."""

import itertools
from html.parser import HTMLParser

from matplotlib.backends.backend_agg import FigureCanvasAgg


class Page(HTMLParser):
    """`sections` has the texts of each, by its anchor."""

    def __init__(self, path):
        super().__init__()
        self.tags, self.links, self.texts, self.ids, self.sections = [], [], [], [], {}
        self._section, self._within = [], None
        self.sentences = []  # those of the opening
        self.feed(path.read_text(encoding="utf-8"))
        self.text = " ".join(self.texts)
        self.sections = {anchor: " ".join(texts) for anchor, texts in self.sections.items()}
        self.figures = [anchor.removeprefix("figure-") for anchor in self.ids if anchor.startswith("figure-")]

    def handle_starttag(self, tag, attrs):
        self.tags.append(tag)
        self._within = tag
        self.ids += [value for name, value in attrs if name == "id"]
        self.links += [value for name, value in attrs if name in ("src", "href") or name.startswith("on")]
        if tag == "section":
            self._section = self.sections[self.ids[-1]] = []

    def handle_data(self, data):
        if self.cdata_elem is None and data.strip():  # not within a script or a style
            self.texts.append(data)
            self._section.append(data)
            if self._within == "p" and list(self.sections) == ["opening"]:
                self.sentences.append(data)


def note_of(figure):
    return figure.get_supxlabel().replace("\n", " ")


def key_of(figure):
    return [text.get_text() for legend in figure.legends for text in legend.get_texts()]


def assert_legible(figure):
    """No text leaves the figure or touches another, and no panel is empty."""
    FigureCanvasAgg(figure).draw()
    texts = [*figure.texts, *(text for legend in figure.legends for text in legend.get_texts())]
    for axes in figure.axes:
        assert axes.has_data()
        texts += [axes.title, axes.xaxis.label, axes.yaxis.label, *axes.texts]
        for axis in (axes.xaxis, axes.yaxis):
            low, high = sorted(axis.get_view_interval())
            labels = [
                label
                for tick in axis.get_major_ticks()
                if low <= tick.get_loc() <= high
                for label in (tick.label1, tick.label2)
            ]
            texts += [label for label in labels if not label.get_rotation()]  # the boxes of slanted text are mostly air
    boxes = [(text.get_text(), text.get_window_extent()) for text in texts if text.get_text() and text.get_visible()]
    assert [name for name, box in boxes if figure.bbox.padded(1).count_contains(box.corners()) < 4] == []
    assert [(a, b) for (a, one), (b, other) in itertools.combinations(boxes, 2) if one.overlaps(other)] == []
