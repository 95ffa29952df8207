"""A map's symbols, the user's own among them, and the code that surrounds rows which were pasted from a program."""

import itertools
import re
import unicodedata
from collections.abc import Mapping, Set
from typing import Any, NamedTuple

from ...errors import ParameterError, suggest

MEANING = {".": ".", "*": ".", "0": ".", "O": "O", "T": "O", "#": "O", "1": "O", "F": "F", "9": "F", "Q": "Q", "G": "G"}
SYMBOLS = frozenset("".join(MEANING) + "".join(MEANING).lower())
KINDS = {"empty": ".", "rock": "O", "food": "F", "second_rock": "Q", "second_food": "G"}

TOKEN = re.compile(r"""[^\s,;|"'\[\]]+""")
SIZE = re.compile(r"""[\s"',;]*(\d{1,9})(?:\s*[xX×]\s*|[\s"',;]+)(\d{1,9})[\s"',;]*""")
COUNT = re.compile(r"""(?i)[\s"',;]*(?:(?:rows|height)[\s"',;:=]+)?([1-9]\d{0,5})(?:\s+rows)?[\s"',;]*""")
_DIGIT_AS_FLOAT = re.compile(r"(?<![^\s,;|\"'\[])(\d)(?:\.0*(?:[eE][+-]?0+)?|[eE][+-]?0+)(?![^\s,;|\"'\]])")

_CODE = re.compile(r"[(){}=\\+]")
_HEAD = re.compile(
    r"""\s*(?P<name>[A-Za-z_][\w\[\]:<>,.*| ]{0,80}(=|<-)\s*)?"""  # maze =
    r"""(?P<opens>([A-Za-z_][\w.]{0,40}\(\s*|[({\[]\s*){0,8}(r?["']+)?)"""  # np.array([list('
)
_TAIL = re.compile(r"""(\\r|\\n|,\s*dtype=[\w.]*|\.split[a-z]*\(|["']\s+|[,;)\]}+]\s*|["'\\])*$""")
_LONGEST_TAIL = 200
_ROWS_THAT_DECIDE = 1_000
_REMARK = re.compile(r"(?<=[,;)\]}])\s+(#|//|/\*).*")
_BETWEEN_ROWS = (
    re.compile(r"(?<=[\])}])\s*+[,;]?\s*+(?=[\[({]|list\()"),  # [[0, 1], [0, 9]]
    re.compile(r"""(?<=["']),\s*(?=["'])"""),  # [".O", ".F"]
    re.compile(r"""\\n(?![\s"',;)\]+\\]*$)"""),  # ".O\n.F"
    re.compile(r";(?!\s*$)"),  # [0 1; 0 9]
)
_FLOAT = re.compile(r"\d[.,]\d*([eE][+-]?\d+)?")


def meanings_of(symbols: Mapping[str, Any]) -> dict[str, str]:
    """The canonical cell of each symbol that the user has named. A letter counts in either case, unless both are."""
    if not isinstance(symbols, Mapping):
        raise ParameterError("symbols", f"must give the symbols of each kind, as in {{empty: O}}, not {symbols!r}")
    meanings: dict[str, str] = {}
    for kind, written in symbols.items():
        if kind not in KINDS:
            raise ParameterError("symbols", f"has the unknown kind of cell '{kind}'; {suggest(str(kind), KINDS)}")
        parts = written if isinstance(written, list | tuple) else [written]
        if any(type(part) not in (str, int) or part == "" for part in parts):
            raise ParameterError("symbols", f"must give {kind} as text, one character a symbol, not {written!r}")
        for symbol in unicodedata.normalize("NFKC", "".join(map(str, parts))):
            if meanings.setdefault(symbol, KINDS[kind]) != KINDS[kind]:
                raise ParameterError("symbols", f"gives {symbol!r} two meanings")
    return {symbol.swapcase()[0]: cell for symbol, cell in meanings.items()} | meanings


def translated(lines: list[str], meanings: Mapping[str, str]) -> list[str]:
    """The user's symbols as ours, in each line that is mostly symbols. A damaged row thus still looks like a row."""
    if not meanings:
        return lines
    digits = {symbol: cell for symbol, cell in MEANING.items() if symbol.isdigit()}
    table = (digits if any(map(str.isdigit, meanings)) else {}) | dict(meanings)
    known, translation = SYMBOLS | table.keys(), str.maketrans(table)
    has_wider_rows = any(_is_mostly(known, _cells(line)) and not SIZE.fullmatch(line) for line in lines)
    width = max((len(cells) for cells in map(_cells, lines) if known.issuperset(cells)), default=0)

    def translate(line: str) -> str:
        if COUNT.fullmatch(line) and len(_cells(line)) < width:
            return line
        if " " in table and (quoted := re.fullmatch(r"""(\s*["']++)(.*)(["'][\s"',]*)""", line)):
            return quoted[1] + quoted[2].translate(translation) + quoted[3]
        text = with_whole_digits(line)
        cells = "".join(sign for sign in text if sign in table or TOKEN.match(sign))
        is_row = _is_mostly(known, cells.replace(" ", "") or cells) and not (has_wider_rows and SIZE.fullmatch(line))
        return text.translate(translation) if is_row else line

    return list(map(translate, lines))


def with_whole_digits(text: str) -> str:
    """With each separate number such as 1.0 cut to its digit, in place."""
    tokens = TOKEN.findall(text)
    if 1 < len(tokens) < sum(map(len, tokens)):
        return _DIGIT_AS_FLOAT.sub(lambda number: number[1].ljust(len(number[0])), text)
    return text


def one_row_each(lines: list[str], known: Set[str]) -> list[tuple[int, str]]:
    """The lines with their numbers. If one line of code holds the whole map, it is cut between its rows."""
    numbered = list(enumerate(lines, 1))
    rows = (index for index, line in enumerate(lines) if _is_mostly(known, _cells(_parts(line).body)))
    if len(found := list(itertools.islice(rows, 2))) == 1:
        index = found[0]
        numbered[index : index + 1] = [(index + 1, row) for row in _cut(lines[index], known)]
    return numbered


def _cut(line: str, known: Set[str]) -> list[str]:
    opens = _parts(line).opens
    in_brackets = bool(opens.strip("\"'r"))
    for between in _BETWEEN_ROWS if in_brackets else _BETWEEN_ROWS[2:3] if opens else ():
        pieces = between.split(_REMARK.sub("", line))
        bodies = (_parts(piece).body for piece in pieces[:_ROWS_THAT_DECIDE])
        if len(pieces) > 1 and all(_is_row(known, body, may_be_a_number=opens[-1] not in "\"'") for body in bodies):
            return pieces
    return [line]


def without_code(lines: list[str], known: Set[str]) -> list[str]:
    """The code around each row is overwritten with quotes, which are no cells, so that columns keep their numbers.

    A note such as `goal = (1, 9)` or `(1994)` looks like code too. So among plain rows, a line whose brackets all
    close is no row unless it holds a string; and an assignment is one only if there is no other.
    """
    parts = {
        index: _parts(line) for index, line in enumerate(lines) if _CODE.search(line) and not known >= set(line.strip())
    }
    rows = {index: part for index, part in parts.items() if part.is_code_around(known)}
    if not rows:
        return lines
    plain = sum(_is_mostly(known, _cells(line)) for index, line in enumerate(lines) if index not in parts)
    if plain or len(rows) > 1:
        rows = {index: part for index, part in rows.items() if not (part.is_assignment and part.is_closed)}
    if plain >= len(rows) or (plain and len({part.opens for part in rows.values() if part.is_closed}) > 1):
        rows = {index: part for index, part in rows.items() if not part.is_closed or part.opens[-1:] in "\"'"}
    cleared = rows | {index: part for index, part in parts.items() if rows and not part.body}
    return ['"' * part.start + part.body + '"' if (part := cleared.get(i)) else line for i, line in enumerate(lines)]


class _Parts(NamedTuple):
    start: int  # of the body
    opens: str
    body: str
    is_assignment: bool
    is_closed: bool  # it closes the brackets and quotes that it opens, and no others

    def is_code_around(self, known: Set[str]) -> bool:
        return _is_mostly(known, _cells(self.body) or self.body) and not re.search(r"[(){}=]", self.body)


def _parts(line: str) -> _Parts:
    line = _REMARK.sub("", line)
    head = _HEAD.match(line)
    tail = _TAIL.search(line, max(head.end(), len(line) - _LONGEST_TAIL)) if head else None
    if not head or not tail or (head["name"] and not head["opens"] and line[head.end() :].strip()):
        return _Parts(0, "", line, False, True)
    is_closed = (
        sum(map(line.count, "([{")) == sum(map(line.count, ")]}")) and not (line.count('"') + line.count("'")) % 2
    )
    return _Parts(head.end(), head["opens"], line[head.end() : tail.start()], bool(head["name"]), is_closed)


def _is_row(known: Set[str], body: str, may_be_a_number: bool) -> bool:
    """More than one cell. In quotes, 1.0 and 1,0 are one."""
    cells = _cells(with_whole_digits(body))
    is_number = _FLOAT.fullmatch(body.strip()) and ("." in body or not may_be_a_number)
    return len(cells) + (" " in known) * body.count(" ") > 1 and not is_number and _is_mostly(known, cells)


def _cells(text: str) -> str:
    return "".join(TOKEN.findall(text))


def _is_mostly(known: Set[str], cells: str) -> bool:
    return 2 * sum(cell in known for cell in cells) > len(cells)
