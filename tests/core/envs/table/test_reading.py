import pytest

from lcs_core import InputError
from lcs_core.envs.table import reading
from lcs_core.envs.table.reading import read_table
from support.tables import as_text, mixed_rows

ROWS = [[cell or "?" for cell in row] for row in mixed_rows()]
CLEAN = as_text(ROWS)

SAVED = {
    "tabs": as_text(ROWS, delimiter="\t").encode(),
    "semicolons": as_text(ROWS, delimiter=";").encode(),
    "bars": as_text(ROWS, delimiter="|").encode(),
    "spaces": as_text(ROWS, delimiter=" ").encode(),
    "aligned": "\n".join("".join(cell.rjust(10) for cell in row) + "  " for row in ROWS).encode(),
    "padded": CLEAN.replace(",", " , ").encode(),
    "quoted": as_text(ROWS, quoting=1).encode(),
    "single quotes": as_text(ROWS, quoting=1, quotechar="'").encode(),
    "windows": CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
    "old mac": CLEAN.replace("\n", "\r").encode(),
    "utf-16": as_text(ROWS, delimiter="\t").encode("utf-16"),
    "cp1252": CLEAN.encode("cp1252"),
    "title": f"Measured in May,,,\n# by us\n\n{CLEAN}\n,,,\n".encode(),
    "comma after the header": CLEAN.replace("\n", ",\n", 1).encode(),
    "no last line end": CLEAN.rstrip().encode(),
}


@pytest.fixture
def read(tmp_path):
    def read(content):
        (tmp_path / "table [1].csv").write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_table(tmp_path / "table [1].csv")

    return read


@pytest.mark.parametrize("content", [CLEAN, *SAVED.values()], ids=["clean", *SAVED])
def test_a_table_as_people_save_it_is_the_clean_one(read, content):
    assert read(content) == CLEAN


def test_awkward_cells_stay_whole_and_a_second_reading_changes_nothing(read):
    rows = [*ROWS, ["1.5", 'a "b", c\nd', "2", "=1+1"], ["1.5", "it's; so", "2", "C:\\"]]
    assert read(read(as_text(rows, delimiter="\t"))) == as_text(rows)


def test_a_quote_that_first_comes_far_down_is_still_a_quote(read):
    text = as_text([*ROWS, *ROWS[1:] * 10, ["1", "a, b", "2", "no"]])
    assert read(text) == text


@pytest.mark.parametrize("data", ["1.5,'dark red',2,a\n?,tan,1,b", "{0 1.5,1 'dark red',2 2}\n{0 ?,1 tan,3 b}"])
def test_arff_dense_or_sparse_keeps_which_numbers_are_names(read, data):
    head = "% about\n@RELATION r\n@attribute x real\n@attribute 'a b' {tan,'dark red'}\n@attribute n {1,2}\n"
    text = read(f"{head}@attribute c {{a,b}}\n@data\n{data}\n")
    assert text == read(text) == "x,a b,n (nominal),c\n1.5,dark red,2,a\n,tan,1,b\n"


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (CLEAN + "1,red\n", "line 62 has 2 cells"),
        (CLEAN + "1,red,2,no,more\n", "line 62 has 5 cells"),
        (CLEAN + '1,red,2,"no\n1,red,2,no\n', "line 62 opens a quote"),
        (b"PK\x03\x04\x00\x00", "not text"),
        ("", "no table"),
        ("a\n1\n2\n", "no table"),
        ("@relation r\n@attribute x real\n@attribute c {a}\n@data\n1,b\n", "ARFF"),
        ("1," * 2000 + "1\n", "2,001 columns"),
        (b"1,2\n" * 2_000_002, "2,000,000 rows"),
        (("1," * 999 + "1\n") * 300 + "\n" * 100_000, "100,000,000"),
    ],
    ids=range(10),
)
def test_what_cannot_be_read_is_refused_with_its_file_and_cause(read, content, cause):
    with pytest.raises(InputError, match=rf"table \[1\]\.csv: .*{cause}"):
        read(content)


def test_a_file_over_the_limit_is_refused(read, monkeypatch):
    monkeypatch.setattr(reading, "MAX_TABLE_BYTES", 100)
    with pytest.raises(InputError, match="over the limit"):
        read(CLEAN)
