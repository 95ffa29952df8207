"""Users' names in figures: short enough to fit, and in a font that has their letters."""

import functools
import re
import unicodedata

from matplotlib import font_manager
from matplotlib.figure import Figure
from matplotlib.text import Text

from . import look

_OWN_FONT = "DejaVu Sans"  # which comes with Matplotlib
_NUMBER = re.compile(r"\d[\d.]*(?:e[-+]?\d+)?")


def clip(text: str, length: int = 40) -> str:
    """On one line, with the middle left out if it is too long: names tend to differ at one of their ends.

    A number is kept or left out whole. A letter that no installed font has becomes its code, such as [U+8FF7].
    """
    if (written := look.current().written) is not None:
        written.add(text)
    text = " ".join(look.current().labels.get(text, text).split())
    if not text.isascii():
        text = "".join(letter if _font_with(letter) else f"[U+{ord(letter):04X}]" for letter in text)
        wide = sum(unicodedata.east_asian_width(letter) == "W" for letter in text)
        length = length * len(text) // (len(text) + wide)
    if len(text) <= length:
        return text
    head, tail = length // 2, len(text) - (length - 1) // 2
    for found in _NUMBER.finditer(text):
        if found.end() - found.start() < length // 2:
            head = found.start() if found.start() < head < found.end() else head
            tail = found.end() if found.start() < tail < found.end() else tail
    return f"{text[:head]}…{text[tail:]}"


def choose_fonts(figure: Figure) -> None:
    """Give each text the further fonts that its letters need."""
    for text in figure.findobj(Text):
        needed = {_font_with(letter) for letter in text.get_text() if not letter.isascii()} - {_OWN_FONT, ""}
        if needed:
            text.set_fontfamily([*text.get_fontfamily(), *sorted(needed)])


@functools.cache
def _font_with(letter: str) -> str:
    """The name of a font that has the letter, or "" if none has."""
    if letter.isascii():
        return _OWN_FONT
    upright = {font.name for font in font_manager.fontManager.ttflist if font.style == "normal" and font.weight == 400}
    # The Last Resort font has a placeholder for every letter.
    names = [_OWN_FONT, *sorted(name for name in upright if not name.startswith("Last Resort"))]
    return next((name for name in names if _has(name, letter)), "")


def _has(name: str, letter: str) -> bool:
    file = font_manager.findfont(font_manager.FontProperties(family=[name]))
    return bool(font_manager.get_font(file).get_char_index(ord(letter)))
