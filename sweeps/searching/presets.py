"""Each search's winner as a preset: best.yaml or, where a folder has several searches, a file in best/."""

import io
import json
import zipfile
from collections.abc import Sequence
from typing import Any

import yaml
from omegaconf import OmegaConf

from lcs_analysis.frames.reading import number, span
from lcs_analysis.stats.searches import Search
from lcs_core.declarations import Declarations
from lcs_core.parameters import fields_of, with_neutral_values
from lcs_core.store.files.filesystem import Files
from lcs_core.store.reader import Store
from lcs_core.store.schema import Component, built_in_classes

from ..config.fields import same
from ..terminal.display import note

PRESET = "best.yaml"
_MARK = "tuned by lcs search"


def preset_name(search: Search, searches: Sequence[Search]) -> str:
    return PRESET if len(searches) == 1 else f"best/{search.id[:8]}.yaml"


def write_presets(store: Store, searches: Sequence[Search]) -> None:
    """Bring them in line with the folder's stages. A file that the user has written or edited stays."""
    if len(searches) > 1 and store.folder.exists(PRESET) and not is_users_own(store.folder, store, PRESET):
        store.folder.delete(PRESET)
    for search in (search for search in searches if search.scoring):
        name, content = preset_name(search, searches), _preset(search)
        if is_users_own(store.folder, store, name):
            note(
                f"Warning: {store.path / name} is not as a search wrote it, so it stays, and does not hold the winner."
            )
        elif not store.folder.exists(name) or store.folder.read(name) != content:
            store.folder.write(name, content)


def is_users_own(folder: Files, store: Store | None, name: str) -> bool:
    """Whether there is such a file, and it holds anything but a winner that the folder records."""
    if not folder.exists(name):
        return False
    text = folder.read(name).decode(errors="replace")
    try:
        values = {key: value for key, value in yaml.safe_load(text).items() if key not in ("_target_", "_files_")}
    except (yaml.YAMLError, AttributeError):
        return True
    scorings = [stored for stored in (store.stages() if store else ()) if stored.stage.role == "scoring"]
    winners = (_parameters(stored.configs[0].components[0]) for stored in scorings)
    return _MARK not in text or not any(winner | values == winner for winner in winners)


def _preset(search: Search) -> bytes:
    """It builds on no other option, so that it can take any name, and stays the same when that option is edited."""
    config = search.winner[0]
    algorithm, searched = config.components[0], {key.split(".")[1] for key in search.best}
    stored = Declarations.from_json(config.algorithm_declarations or "").defaults
    own = {
        name: value
        for name, value in _parameters(algorithm).items()
        if name in searched or name not in stored or not same(value, stored[name])
    }
    heads: dict[str, Any] = {"_target_": algorithm.target}
    if files := _data_files(search):
        heads["_files_"] = files
    budget = {name: value for name, value in json.loads(config.budget).items() if value is not None}
    protocol = json.loads(config.protocol or '{"name": "continuous"}')
    settings = [f"protocol={protocol.pop('name')}"]
    settings += [
        f"{group}.{name}={json.dumps(value)}"
        for group, values in (("protocol", protocol), ("budget", budget))
        for name, value in values.items()
    ]
    lines = [f"{config.algorithm_option}, {_MARK} for {' and '.join(task.name for task in search.tasks)}"]
    lines += [f"Under {' '.join(settings)}, on the seeds {config.seeds}, which chose nothing:"]
    for score in search.scores[::3].itertuples():
        interval = f" (95% interval {span(score.low, score.high)})" if score.low < score.high else ""
        lines.append(f"{score.env}: {score.metric} {number(score.mean)}{interval}")
    comments = "".join(f"# {' '.join(line.split())}\n" for line in lines)
    return (comments + OmegaConf.to_yaml(heads | own)).encode()


def _parameters(algorithm: Component) -> dict[str, Any]:
    """With the corrected ones that it is older than."""
    cls = built_in_classes().get(algorithm.target)
    corrected = {name: field for name, field in fields_of(cls).items() if field.is_corrected} if cls else {}
    return with_neutral_values(corrected, algorithm.parameters)


def _data_files(search: Search) -> list[str]:
    """Format 2 does not list them, but the plug-in's stored source has them."""
    assert search.scoring
    code, details = search.winner[0].components[0].code, search.scoring.stage.details
    if "files" in details or not code:
        return list(details.get("files", ()))
    with zipfile.ZipFile(io.BytesIO(search.results.store.asset(f"{code}.zip"))) as pack:
        return [name for name in pack.namelist() if not name.endswith(".py")]
