"""What is read without Hydra and OmegaConf, to save their import, is what they would have read."""

import random

import pytest
import yaml
from omegaconf import OmegaConf

from lcs_core import InputError
from lcs_sweeps.config import grammar, yaml_files
from lcs_sweeps.config.interpolation import resolved
from lcs_sweeps.config.overrides import parse_value
from support.sweeps import ROOT

PIECES = [*"0017-+._/eEx ", "00", "inf", "NaN", "true", "False", "NULL", "null", "no", "On", "zcs", "é", "${a}", "???"]


def words(seed, pieces, count):
    rng = random.Random(seed)
    return sorted({"".join(rng.choices(pieces, k=rng.randint(1, 4))) for _ in range(count)})


def test_an_overrides_value_is_what_hydras_parser_gives(monkeypatch):
    by_hydra, left_to_hydra = grammar.read_value, object()
    monkeypatch.setattr(grammar, "read_value", lambda key, text: left_to_hydra)
    texts = [*words(0, [*PIECES, ",", ","], 2_000), "-0", "-0.0", "0.10", "1.5,a,true", "9" * 18]
    read = {text: value for text in texts if (value := parse_value("key", text)) is not left_to_hydra}
    assert 200 < len(read) < len(texts) - 200
    assert {text: repr(value) for text, value in read.items()} == {text: repr(by_hydra("key", text)) for text in read}


def test_a_yaml_file_is_what_omegaconf_reads(tmp_path, monkeypatch):
    by_omegaconf = yaml_files._as_hydra_reads
    monkeypatch.setattr(yaml_files, "_as_hydra_reads", lambda text: {"left to OmegaConf": True})
    forms = ["a: {}", "a: [{0}, '{0}']", "{}: 1", "a: {{b: !!str {}}}"]
    texts = [form.format(word) for word in words(1, PIECES, 120) for form in forms]
    texts += ["a: 1e-3", "a: 1\na: 2", "a: &x {b: 1}\nc: {<<: *x}", "a: 2001-01-01", "a: !!float 1", "? [a]\n: 1", "a:"]
    texts += [file.read_text(encoding="utf-8") for file in (ROOT / "conf").rglob("*.yaml")]
    file, plain = tmp_path / "file.yaml", 0
    for text in texts:
        file.write_text(text, encoding="utf-8")
        try:
            content = yaml_files.read_yaml(file)
        except InputError:
            continue
        if "left to OmegaConf" not in content:
            assert repr(content) == repr(by_omegaconf(text)), text
            plain += 1
    assert 150 < plain < len(texts) - 100


def test_a_yaml_alias_is_a_copy(tmp_path):
    (file := tmp_path / "file.yaml").write_text(text := "a: &x [1]\nb: *x")
    content = yaml_files.read_yaml(file)
    assert content == yaml.safe_load(text)
    assert content["a"] is not content["b"]


@pytest.mark.parametrize("value", [None, True, 2, 0.5, "???", "a\\b", "$", "${b}", (1, 2), ["${b}"], {"c": "${b}"}])
def test_settings_are_resolved_as_omegaconf_resolves_them(value):
    settings = {"a": value, "b": 3}
    assert repr(resolved(settings)) == repr(OmegaConf.to_container(OmegaConf.create(settings), resolve=True))
