"""The file of a saved training: a zip of one JSON text and NumPy arrays. Nothing in it is ever run or unpickled."""

import io
import json
import os
import secrets
import zipfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...errors import InputError

FORMAT = 1
MAX_BYTES = 2**32
"""Of all members together, unpacked."""

_HEADER = "training.json"


def write_archive(path: Path, header: Mapping[str, Any], arrays: Mapping[str, NDArray[Any]]) -> None:
    """An earlier file of that name stays whole until the new one is. The same content gives the same bytes."""
    if (size := sum(array.nbytes for array in arrays.values())) > MAX_BYTES * 0.99:
        raise InputError(f"This training takes {size / 2**30:.1f} GiB, over the limit of {MAX_BYTES // 2**30} GiB")
    draft = path.parent / f".lcs-draft-{secrets.token_hex(10)}"
    try:
        with draft.open("wb") as file:
            with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
                with archive.open(_HEADER, "w") as member:
                    member.write(json.dumps({"format": FORMAT, **header}, indent=1).encode())
                for name, array in arrays.items():
                    with archive.open(f"{name}.npy", "w", force_zip64=True) as member:
                        np.save(member, array, allow_pickle=False)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}") from None
    finally:
        if os.path.exists(draft):  # noqa: PTH110 (raises nothing)
            draft.unlink()


def read_archive(path: Path) -> tuple[dict[str, Any], dict[str, NDArray[Any]]]:
    """The header and the arrays. The message of an `InputError` goes after the file's name."""
    try:
        file = path.open("rb")
    except OSError as error:
        raise InputError(str(error.strerror)) from None
    with file:
        try:
            return _unpack(zipfile.ZipFile(file))
        except InputError:
            raise
        except Exception as error:  # zipfile, zlib, json and NumPy have a dozen kinds between them
            raise InputError(f"it is damaged, or no saved training ({error})") from None


def _unpack(archive: zipfile.ZipFile) -> tuple[dict[str, Any], dict[str, NDArray[Any]]]:
    if sum(member.file_size for member in archive.infolist()) > MAX_BYTES:
        raise InputError(f"it would unpack to more than the limit of {MAX_BYTES // 2**30} GiB")
    header = json.loads(archive.read(_HEADER))
    if header["format"] > FORMAT:
        raise InputError(f"it is in format {header['format']}, and this version reads format {FORMAT}. Upgrade")
    if header["format"] != FORMAT:
        raise ValueError(f"there is no format {header['format']}")
    # A member's checksum is tested only when it is read to its end.
    return header, {
        name.removesuffix(".npy"): np.lib.format.read_array(io.BytesIO(archive.read(name)), allow_pickle=False)
        for name in archive.namelist()
        if name != _HEADER
    }
