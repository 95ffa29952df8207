r"""Tests on several hosts with no route out, or with a real server. `make test-cluster` runs them.

They need root on Debian 12, with network namespaces, bridges and veth. A skipped test says what it lacked.

    (set -C; printf '#!/bin/sh\nexit 101\n' > /usr/sbin/policy-rc.d && chmod +x /usr/sbin/policy-rc.d)
    apt-get install --no-install-recommends slurmctld slurmd slurm-client munge iproute2 gcc libc6-dev
    apt-get install --no-install-recommends slurmdbd mariadb-server     # for the test with two clusters

The first line keeps the packages from starting their services. If it made that file, remove it afterwards. The tests
against a real S3 server need SeaweedFS, as docs/s3.md describes.
"""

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
