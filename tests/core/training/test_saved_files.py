"""A saved training that is damaged, newer or crafted."""

import os
import random

import numpy as np
import pytest

from lcs_core import AlternateProtocol, Budget, GridWorld, InputError, QLearning, Record, Training
from lcs_core.training.saving import archive
from support.trainings import ALGORITHMS, put_together, taken_apart


@pytest.fixture
def path(tmp_path):
    training = Training(QLearning(), GridWorld(), record=Record(population=True))
    training.advance(steps=333)
    training.save(tmp_path / "saved")
    return tmp_path / "saved"


def test_a_file_with_any_byte_changed_or_cut_off_is_refused_or_loads_as_it_was(path):
    content, expected, chooser = path.read_bytes(), Training.load(path).result().digest(), random.Random(0)
    refusals = []
    for trial in range(60):
        at = chooser.randrange(len(content))
        path.write_bytes(content[:at] + (bytes([content[at] ^ 0x10]) + content[at + 1 :] if trial % 4 else b""))
        try:
            assert Training.load(path).result().digest() == expected  # such as a member's date
        except InputError as error:
            refusals.append(str(error))
    assert len(refusals) > 30
    assert all(refusal.startswith(f"Cannot load {path}: ") for refusal in refusals)


class Trap:
    def __reduce__(self):
        return os.mkdir, ("sprung",)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"format": 2}, "in format 2, and this version reads format 1. Upgrade"),
        ({"format": "1"}, "damaged"),
        ({"seed": -1}, "seed must be"),
        ({"probes": None}, "damaged"),
        ({"budget": {"epochs": 1}}, "damaged"),
        ({"protocol": {"name": "later"}}, "no protocol 'later'"),
        ({"algorithm": {"class": "QLearning", "revision": 99, "parameters": {}}}, "revision 99 of QLearning"),
        ({"algorithm": {"class": "run", "revision": 1, "parameters": {}}}, "not in this version"),
        ({"algorithm": {"class": "ZCS", "revision": 1, "parameters": {}}}, "array agent"),
        ({"environment": {"class": "GymnasiumTask", "revision": 1, "parameters": {"id": "this:A-v0"}}}, "not in this"),
        ({"environment": {"class": "os.system", "revision": None, "parameters": {}}}, "loading imports nothing"),
        ({"agent.q": np.array([Trap()])}, "damaged"),
        ({"agent.q": np.zeros(3)}, "array agent.q"),
        ({"world.animat.place": np.uint32(17)}, "place on the map"),
        ({"agent.observations.fill.size": np.int64(2000)}, "table agent.observations"),
        ({"explore.logged": np.int64(10**6)}, "counts"),
    ],
    ids=lambda value: next(iter(value)) if isinstance(value, dict) else "",
)
def test_a_newer_or_crafted_file_is_refused_and_runs_no_code(path, monkeypatch, changes, message):
    monkeypatch.chdir(path.parent)
    header, arrays = taken_apart(path)
    for name, value in changes.items():
        (arrays if "." in name else header)[name] = value
    put_together(path, header, arrays)
    with pytest.raises(InputError, match=message):
        Training.load(path)
    assert list(path.parent.iterdir()) == [path]


def test_what_cannot_be_read_or_written_is_named_and_leaves_nothing_behind(path, monkeypatch):
    training, content = Training.load(path), path.read_bytes()
    training.save(path)
    assert path.read_bytes() == content
    with pytest.raises(InputError, match="No such file"):
        Training.load(path.with_name("other"))
    (folder := path.with_name("folder")).mkdir()
    for place in (folder, folder / "missing/saved"):
        with pytest.raises(InputError, match="Cannot write"):
            training.save(place)
    assert sorted(path.parent.iterdir()) == [folder, path]
    monkeypatch.setattr(archive, "MAX_BYTES", 1000)
    with pytest.raises(InputError, match="more than the limit"):
        Training.load(path)


@pytest.mark.parametrize("algorithm", ALGORITHMS)
@pytest.mark.slow
def test_any_array_with_wild_values_is_refused_or_does_no_harm(algorithm, tmp_path):
    """A miss crashes or hangs the process or, with NUMBA_BOUNDSCHECK=1, raises IndexError."""
    settings = {"budget": Budget(max_episode_steps=20), "record": Record(population=True, diagnostics=True)}
    training = Training(algorithm, GridWorld(), **settings, protocol=AlternateProtocol())
    training.advance(steps=150)
    training.save(path := tmp_path / "saved")
    header, arrays = taken_apart(path)
    refused = 0
    for name, array in arrays.items():
        for value in (-(10**9), 10**9) if name.startswith(("agent", "world")) else ():
            wild = np.full(array.shape, value * (10**290 if array.dtype.kind == "f" else 1) + 255.0)
            with pytest.MonkeyPatch.context() as patch:  # writing each file would take most of the time
                crafted = arrays | {
                    name: (wild if array.dtype.kind == "f" else wild.astype(np.int64)).astype(array.dtype)
                }
                patch.setattr(archive, "_unpack", lambda _, crafted=crafted: (header, crafted))
                try:
                    loaded = Training.load(path)
                except InputError:
                    refused += 1
                    continue
            loaded.advance(steps=100)
            with np.errstate(all="ignore"):
                assert loaded.result().total_steps >= 250
    assert refused > 0
