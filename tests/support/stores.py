"""A folder's rows as a reader without our frames would find them."""

import pyarrow as pa
import pyarrow.parquet as pq

from lcs_core.store import schema
from lcs_core.store.files.filesystem import open_files


def every_row(folder):
    """Of every file in runs/, curves/ and populations/, in order, with repeats and leftovers. `cpu_s` is left out."""
    files, rows = open_files(folder), {}
    for table in ("runs", *schema.COMPANIONS):
        pieces = [pq.ParquetFile(pa.BufferReader(files.read(f"{table}/{name}"))).read() for name in files.names(table)]
        found = [row | {"cpu_s": None} for piece in pieces for row in piece.to_pylist()]
        rows[table] = [repr(row) for row in sorted(found, key=lambda row: (row["config_id"], row["seed"]))]
    return rows
