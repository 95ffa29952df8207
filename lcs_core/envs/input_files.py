"""The files that an environment is read from."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from ..errors import InputError
from ..parameters import Field
from ..paths import user_path


def read_text(path: Path) -> str:
    try:
        return user_path(path).read_text(encoding="utf-8-sig")
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}") from None
    except UnicodeDecodeError:
        raise InputError(f"{path} is not UTF-8 text; save it as UTF-8") from None


@dataclass(frozen=True)
class InputFile:
    """A parameter whose text a sweep reads from a file. An environment lists these under `input_files`.

    The text is hashed into the ids, stored once in the result folder and sent to the workers. The file's name is no
    part of an id. The file under the key `path` is the task itself: it names the task, and a pattern or a folder
    makes a task of each file.

    Args:
        parameter: The environment's parameter that gets the text.
        key: The setting that names the file, as in `env.path=FILE`.
        noun: What messages call such a file.
        read: Takes the path, and those of `options` that are set, by keyword. Returns the text, which it must
            read unchanged from a file that holds just that.
        suffixes: Those of the files that are read from a folder.
        options: Settings that only say how the file is read.
    """

    parameter: str
    key: str = "path"
    noun: str = "data"
    read: Callable[..., str] = read_text
    suffixes: tuple[str, ...] = ("", ".txt", ".csv", ".tsv", ".dat")
    options: tuple[Field, ...] = ()

    @property
    def is_the_task(self) -> bool:
        return self.key == "path"


def input_files_of(kind: object) -> tuple[InputFile, ...]:
    """Those that an environment's class declares."""
    declared = getattr(kind, "input_files", ())
    return tuple(file for file in declared if isinstance(file, InputFile)) if isinstance(declared, tuple | list) else ()
