"""Users' YAML files, with the mistakes that YAML would accept in silence turned into errors."""

import re
from pathlib import Path
from typing import Any

import yaml
from omegaconf import OmegaConf
from omegaconf.errors import OmegaConfBaseException

from lcs_core import InputError

from ..limits import MAX_NESTING, MAX_YAML_BYTES, MAX_YAML_CHARACTERS, MAX_YAML_VALUES

_MISREAD = re.compile(r"[-+]?(0\d+|\d+(:\d+)+(\.\d*)?)")


def read_text(path: Path) -> str:
    if path.stat().st_size > MAX_YAML_BYTES:
        raise InputError(f"{path} is over the limit of {MAX_YAML_BYTES:,} bytes for a YAML file")
    try:
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise InputError(f"{path} is not UTF-8 text. Save it again with the encoding UTF-8") from None


def read_yaml(path: Path, *, may_be_empty: bool = False) -> dict[str, Any]:
    """By Hydra's rules, under which 1e-3 is a number and a repeated key is an error."""
    text = read_text(path)
    try:
        root = yaml.compose(text, yaml.SafeLoader)
        if root is None and may_be_empty:
            return {}
        _inspect(path, root)
        content: Any = OmegaConf.to_container(OmegaConf.create(text))
    except InputError:
        raise
    except (yaml.YAMLError, OmegaConfBaseException, ValueError, RecursionError) as error:
        reason = str(error).replace('in "<unicode string>", ', "at ")
        if "\N{NO-BREAK SPACE}" in text:
            reason += "\nIt has no-break spaces, as text from a web page may. Replace them with plain ones"
        raise InputError(f"{path} is not valid YAML: {reason}") from None
    return {str(key): value for key, value in content.items()}


def package_of(path: Path) -> str | None:
    """What the file's `# @package` line names, if it has one."""
    line = re.search(r"^#\s*@package\s+(\S+)", read_text(path), re.MULTILINE)
    return line[1] if line else None


def _inspect(path: Path, root: Any) -> None:
    """Aliases are counted each time that they are used: a few lines of them can stand for billions of values."""
    if not isinstance(root, yaml.MappingNode):
        found = "nothing" if root is None else "a list" if isinstance(root, yaml.SequenceNode) else "a single value"
        raise InputError(f"{path} must hold keys with values, but it holds {found}")
    waiting: list[tuple[Any, int]] = [(root, 0)]
    values, characters = 1, 0
    while waiting:
        node, depth = waiting.pop()
        parts, keys = _parts_of(node)
        values += len(parts)
        characters += sum(len(each.value) for each in (node, *keys) if isinstance(each, yaml.ScalarNode))
        if values > MAX_YAML_VALUES:
            raise InputError(f"{path} has more values than the limit of {MAX_YAML_VALUES:,}. Use range(START,STOP)")
        if characters > MAX_YAML_CHARACTERS:
            raise InputError(
                f"{path} has aliases that make it longer than the limit of {MAX_YAML_CHARACTERS:,} letters"
            )
        if depth > MAX_NESTING:
            raise InputError(f"{path} is nested more deeply than the limit of {MAX_NESTING} levels")
        waiting += [(part, depth + 1) for part in parts]
        if isinstance(node, yaml.ScalarNode) and node.style is None and _MISREAD.fullmatch(node.value):
            raise InputError(
                f"{path}, line {node.start_mark.line + 1}: YAML can read {node.value} as a number in another base. "
                "Write it plainly (0.05, not 0,05 with a decimal comma; 400, not 0400), or quote it if it is text"
            )


def _parts_of(node: Any) -> tuple[list[Any], list[Any]]:
    """Its values and its keys. A key that is itself a list or a mapping counts among the values."""
    if isinstance(node, yaml.MappingNode):
        keys = [key for key, _ in node.value]
        return [value for _, value in node.value] + [key for key in keys if not isinstance(key, yaml.ScalarNode)], keys
    return (node.value if isinstance(node, yaml.SequenceNode) else []), []
