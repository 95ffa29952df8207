"""Tests on several hosts, or with a real server. `make test-cluster` runs them; docs/clusters.md says what it needs."""

import pytest

from support.sandbox import hosts
from support.sandbox import slurm as real_slurm


@pytest.fixture
def sandbox(tmp_path):
    """Five hosts without SLURM. The test fails if anything on them tried to reach an outside address."""
    if reason := hosts.obstacle():
        pytest.skip(f"No sandbox can run here: {reason}")
    with hosts.Sandbox(tmp_path / "sandbox") as started:
        yield started
        assert started.outside_attempts() == []


@pytest.fixture
def slurm(sandbox):
    """SLURM on the hosts of `sandbox`."""
    if reason := real_slurm.obstacle():
        pytest.skip(f"SLURM cannot run here: {reason}")
    return real_slurm.Slurm(sandbox)


@pytest.fixture
def two_clusters(sandbox):
    """As `slurm`, with a second cluster."""
    if reason := real_slurm.obstacle(two_clusters=True):
        pytest.skip(f"Two clusters cannot run here: {reason}")
    return real_slurm.Slurm(sandbox, two_clusters=True)
