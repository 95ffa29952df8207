import io
import pickle

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lcs_core import GridWorld, InputError
from lcs_core.envs.grid.mapfile import parse_map, read_map
from lcs_core.limits import MAX_MAP_BYTES, MAX_MAP_LINES

ROWS = ["..O...", ".OO.F.", "......", "O...O."]
CELLS = "\n".join(ROWS)


def written(symbols=".OF", separator="", end="\n", row="{}"):
    table = str.maketrans(".OF", symbols)
    return "".join(row.format(separator.join(cells.translate(table))) + end for cells in ROWS)


def from_numpy(**options):
    text = io.StringIO()
    np.savetxt(text, [[int(cell) for cell in row] for row in written("019").split()], **options)
    return text.getvalue()


def with_line(number, text, symbols=".OF", separator=""):
    lines = written(symbols, separator).splitlines()
    lines[number - 1] = text
    return "\n".join(lines)


SAME_MAP = {
    **{f"symbols {symbols}": written(symbols) for symbols in (".OF", "*TF", ".#F", "019", ".of", "*tf")},
    **{f"separator {gap!r}": written("019", gap) for gap in (" ", "  ", ",", ", ", ";", "\t", "|", "\xa0")},
    "spaced hashes": written(".#F", " "),
    "windows": "\ufeff" + written(end=" \r\n") + "\r\n",
    "old mac": written(end="\r"),
    "double spaced": written(end="\r\r\n"),
    "no final newline": CELLS,
    "indented": written(row="\t {}"),
    "quoted rows": written(row='"{}",'),
    "quoted cells": written("019", '","', row='"{}"'),
    "python lists": "maze = [\n" + written("019", ", ", row="    [{}],") + "]\n",
    "python calls": "maze = np.array([\n" + written(row="    list('{}'),  # a row") + "], dtype=str)\n",
    "one call among plain rows": with_line(4, "list('O...O.')"),
    "python calls alone": written(row="list('{}'),"),
    "python tuples": "maze = (\n" + written("019", ", ", row="    ({}),") + ")\ngoal = (1, 9)\n",
    "code on the first and last rows": "MAZE = np.asarray(["
    + written("019", ", ", row="[{}],")[:-2]
    + "], dtype=np.int8)",
    "numpy's repr": repr(np.array([list(map(float, row)) for row in written("019").split()])),
    "c array": "int maze[4][6] = {\n" + written("019", ",", row="  {{{}}}, /* a row */") + "};",
    "joined strings": "maze =\n" + written(".#F", row=r'  "{}\n" +'),
    "triple quotes": f'maze = """{CELLS}"""',
    "json on one line": str([list(map(int, row)) for row in written("019").split()]),
    "cells as strings on one line": str([list(row) for row in ROWS]),
    "rows as strings on one line": f"maze = {ROWS}",
    "one string": repr(CELLS + "\n"),
    "matlab": "M = [" + written("019", " ", "; ")[:-2] + "];",
    "a bracket a cell": written(separator="][", row="[{}]"),
    "quoted floats in lists": written("019", '.0", "', row='["{}.0"],'),
    "notes that are code": "Woods(1)\nfood = F\n" + written() + "goal = (1, 9)\n",
    "notes that could be rows in code": "x = [1, 0, 9, 1, 0, 0]\n\n"
    + written()
    + "\n(1, 0, 9) (1, 1, 0)\nat(0,0,0,0,0,0)",
    "spreadsheet margins": "My maze;;;;;;\n;;;;;;\n" + written("019", ";", row=";{};"),
    "spreadsheet hint": "sep=;\n" + written("019", ";"),
    "numpy default": from_numpy(),
    "numpy with header": from_numpy(fmt="%.1f", delimiter=",", header="a small maze"),
    "word processor": written().replace("...", "…"),
    "title that touches": "Woods1\n" + written(),
    "title in another script": "Лабиринт 3\n" + written(),
    "title and footer": "My maze (Lanzi, 1999)\n\n" + written() + "\nDrawn from figure 2\n",
    "comments": "# one\n% two\n// three\n#\n" + written() + "# end\n",
    "comment among rows": written().replace("\n", "\n# the food is below\n", 1),
    "comment over hash walls": "# the first room\n" + written(".#F"),
    "row commented out": "//O.O.O.\n" + written() + "// 0 0 0 0 0\n",
    "remarks": written(row="{}  # this row") + "\n",
    "banner": "##########\n# title\n##########\n" + written(),
    "underlined title": "My maze\n------------\n" + written(),
    "title in a box": "+---------+\n| My maze |\n+---------+\n\n" + written(),
    "table without borders": written("019", " | ", row="| {} |"),
    **{f"count {count!r}": f"{count}\n" + written("019", ",") for count in ("4", "4,,,,,", "rows: 4", "6\n4")},
    "markdown fence": "```text\n" + written() + "```\n",
    **{f"size {size}": f"{size}\n" + written("019", " ") for size in ("6 4", "4 6", "6x4", "6 × 4", "6,4")},
}


@pytest.mark.parametrize("text", SAME_MAP.values(), ids=SAME_MAP)
def test_every_way_of_saving_a_map_gives_the_same_world(text, tmp_path):
    path = tmp_path / "map.txt"
    path.write_bytes(text.encode())
    assert GridWorld.from_file(path).cells == CELLS


REFUSED = {
    "short row": (with_line(3, "....."), "line 3: this row has 5 cells"),
    "short first row": (with_line(1, "..O"), "line 1: this row has 3 cells"),
    "long last row": (with_line(4, "O...O.."), "line 4: this row has 7 cells"),
    "short row of hashes": ("###.\n" + CELLS, "line 1: this row has 4 cells"),
    "unknown symbol": (with_line(2, ".OO.FS"), "line 2, column 6: unknown symbol 'S'"),
    "unknown symbol, spaced": (with_line(2, ". O x . F .", separator=" "), "line 2, column 5: unknown symbol 'x'"),
    "row of unknown symbols": (with_line(1, "xxSxxx"), "line 1, column 1: unknown symbol 'x'"),
    "spreadsheet error": (with_line(1, "#N/A,0,1,0,0,0", "019", ","), "line 1, column 2: unknown symbol 'N'"),
    "fraction": (with_line(3, "0,0,0.5,0,0,0", "019", ","), "line 3, column 7: unknown symbol '5'"),
    "decimal commas": ("0,0;1,0\n9,0;0,0\n", "line 1: commas beside another separator"),
    "quoted decimal commas": ('"0,0","1,0"\n"9,0","0,0"\n', "line 1: commas beside another separator"),
    "blank column": ("0,,1,0\n0,,9,0\n", "line 1, column 3: a cell is blank"),
    "shifted row": ("0,1,0,\n,0,9,0\n", "line 2: this row starts with a blank cell"),
    "spaces as cells": ("#####\n#  F#\n#####\n", "line 2: some cells are separated and some are not"),
    "zero among letters": (with_line(2, ".O0.F."), "line 2, column 3: '0' is ambiguous"),
    "letter among digits": (with_line(2, "01O090", "019"), "line 2, column 3: 'O' is ambiguous"),
    "star among dots": (with_line(3, "..*..."), "line 3, column 3: '*' is ambiguous"),
    "wall or comment": ("######\n" + CELLS, "line 1: a line of # could be a wall or a comment"),
    "two maps": (f"{CELLS}\n\n{CELLS}", "line 5: a blank line divides the map"),
    "text among rows": (with_line(3, "see below"), "line 3, column 1: unknown symbol 's'"),
    "wrong size": ("6 5\n" + CELLS, "line 1: the size line says 6 by 5"),
    "wrong count": ("7\n" + CELLS, "line 1: the count says 7"),
    "count of columns": ("Title\n6\n\n" + CELLS, "line 2: the count says 6"),
    "count or row": ("10\n" + "09\n" * 10, "line 1: this line could be a row or a count"),
    "no food": (CELLS.replace("F", "O"), "no food"),
    "open ground as O": (
        "OOT\nOFT",
        "O and T were read as rock. If O means open ground, say so with env.symbols.empty=O",
    ),
    "short row in code": (written(row="list('{}'),") + "list('..O'),", "line 5: this row has 3 cells"),
    "unknown symbol in code": ("list('..F'),\nlist('.x.'),", "line 2, column 8: unknown symbol 'x'"),
    "short row on one line": ("\n[[0,0,9],[0,1],[0,0,0]]", "line 2: in [0,1], this row has 2 cells"),
    "no start": ("OF\nOO", "no empty cell"),
    "walled in": ("Title\nOOOOO\nOFO.O\nOOOOO", "line 3, column 4: no food can be reached"),
    "empty": ("", "no row of a map"),
    "too many cells": (("." * 1001 + "\n") * 1000, "over the limit of 1,000,000"),
    "too many lines": (".\n" * (MAX_MAP_LINES + 1), "lines are over the limit"),
    "too many bytes": ("." * (MAX_MAP_BYTES + 1), "over the limit of 8,000,000 bytes"),
    "utf-16": (CELLS.encode("utf-16"), "not UTF-8"),
    "utf-16 without a mark": (CELLS.encode("utf-16-le"), "not UTF-8"),
    "latin-1": (f"#\nForêt\n{CELLS}".encode("latin-1"), "line 2: the file is not UTF-8"),
}


@pytest.mark.parametrize(("content", "message"), REFUSED.values(), ids=REFUSED)
def test_a_refusal_names_the_file_the_place_and_the_cause(content, message, tmp_path):
    path = tmp_path / "bad.txt"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    with pytest.raises(InputError) as refusal:
        read_map(path)
    assert str(refusal.value).startswith(str(path))
    assert message in str(pickle.loads(pickle.dumps(refusal.value)))


@pytest.mark.parametrize("name", ["absent.txt", "."])
def test_a_path_that_is_no_file_is_bad_input(name, tmp_path):
    with pytest.raises(InputError, match="cannot read the map"):
        read_map(tmp_path / name)


@pytest.mark.parametrize("separator", ["", " ", ","])
def test_walls_of_hashes_are_rows_and_not_comments(separator):
    rows = ["#####", "#..F#", "#.#.#", "#####"]
    text = "# walled in\n" + "\n".join(map(separator.join, rows))
    assert parse_map(text, "map") == "\n".join(rows).replace("#", "O")


@pytest.mark.parametrize(
    ("text", "symbols"),
    [
        (written("OTF"), {"empty": "O"}),
        ("Title\n" + written("oXG"), {"empty": "O", "rock": "X", "food": "G"}),
        ("6 4\n" + written("102", " "), {"empty": 1, "rock": 0, "food": 2}),
        (written("012", ".0,", row="{}.0"), {"food": "2"}),
        (with_line(3, "..S..."), {"empty": ".S"}),
        ("# my maze\n" + written(" █*"), {"empty": " ", "rock": "█", "food": "*"}),
        (written(" %o", row="    list('{}'),"), {"empty": " ", "rock": "%", "food": "o"}),
    ],
)
def test_a_user_can_say_what_the_symbols_mean(text, symbols, tmp_path):
    (tmp_path / "map.txt").write_text(text, encoding="utf-8")
    assert GridWorld.from_file(tmp_path / "map.txt", symbols=symbols).cells == CELLS


@pytest.mark.parametrize(
    ("symbols", "message"),
    [
        ({"rock": "X", "emtpy": "_"}, "did you mean 'empty'"),
        ({"rock": "X", "food": "X"}, "two meanings"),
        ({"rock": None}, "as text"),
        ("X", "each kind"),
        ({"rock": "X"}, "line 1, column 4: unknown symbol 'Y'"),
    ],
)
def test_faulty_symbols_are_refused_and_cost_no_row(symbols, message):
    with pytest.raises(InputError, match=message):
        parse_map("XXXY\nX.FX\nXXXX", "map", symbols)


def test_a_first_row_of_two_digits_is_not_taken_for_a_size():
    assert parse_map("1 1\n0 9\n0 0", "map") == "OO\n.F\n.."


@settings(derandomize=True, max_examples=1500, deadline=None, database=None)
@given(
    symbols=st.sampled_from([".OF", ".#F", "019", "*tf"]),
    separator=st.sampled_from(["", " ", ",", "\t"]),
    code=st.sampled_from(["{}", "list('{}'),", "({}),", r'"{}\n" +']),
    row=st.integers(0, 3),
    column=st.integers(0, 5),
    damage=st.sampled_from(["", "?", "x", "S", "#", "%", "5", "é", "-1", "NaN", "#REF!", "n/a", "..", "00", "##"]),
)
def test_a_damaged_cell_never_costs_a_row(symbols, separator, code, row, column, damage):
    rows = [list(cells) for cells in written(symbols).split()]
    rows[row][column] = damage
    try:
        cells = parse_map("\n".join(code.format(separator.join(cells)) for cells in rows), "map")
    except InputError:
        return
    assert [len(cells) for cells in cells.split()] == [6] * 4


@pytest.mark.parametrize("symbols", [None, {"food": "9"}])
@pytest.mark.parametrize("height", [1, 3, 9, 10, 11, 19, 100])
def test_a_count_of_rows_is_read_whatever_its_digits(height, symbols):
    rows = ["1091", *["1001"] * (height - 1)]
    assert parse_map("\n".join([str(height), *rows]), "map", symbols).split() == ["O.FO", *["O..O"] * (height - 1)]


@pytest.mark.parametrize(
    "box",
    [
        "+-----+\n|F....|\n+-----+",
        "-------\n|F....|\n-------",
        "=======\n|F....|\n=======",
        "┌─────┐\n│F....│\n└─────┘",
        "╔═════╗\n║F....║\n╚═════╝",
        "╭─────╮\n│F....│\n╰─────╯",
    ],
)
def test_a_box_is_refused_with_the_symbols_that_keep_its_walls(box):
    with pytest.raises(InputError, match="box") as refusal:
        parse_map(box, "map")
    signs = str(refusal.value).split("'")[1]
    world = GridWorld(parse_map(box, "map", {"rock": signs}))
    assert (world.cells, world.references()["optimal_steps"]) == ("OOOOOOO\nOF....O\nOOOOOOO", 2.5)


@pytest.mark.parametrize(
    "text",
    [
        "|F....|",
        "F.|..\n..|..",
        "| F . . |\n| . . . |",
        " _____\n|F....|\n|_____|",
        "---------\nF....\n---------",
        "+---+---+\n| F | . |\n+---+---+",
        "┏━━━━━━━┓\n┃ F . . ┃\n┗━━━━━━━┛",
        "┌─────────┐\n  F....\n",
    ],
)
def test_no_drawn_wall_is_dropped(text):
    with pytest.raises(InputError, match="box"):
        parse_map(text, "map")
