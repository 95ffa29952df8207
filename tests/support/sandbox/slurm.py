"""A real SLURM in a sandbox: the controller on `login`, and four nodes with two CPUs each."""

import time

from support.sandbox.hosts import missing
from support.sweeps import write

_PACKAGES = {"slurmctld": "slurmctld", "slurmd": "slurmd", "sbatch": "slurm-client", "munged": "munge"}

# A job in `urgent` preempts the others: SLURM requeues those in `batch`, and cancels those in `spare`.
# A requeued job waits for `cred_expire`, which is 120 s by default.
_CONFIGURATION = """
    ClusterName=sandbox
    SlurmctldHost=login
    SlurmUser=root
    AuthInfo=socket=/run/munge.socket,cred_expire=20
    StateSaveLocation=/run/t/state
    SlurmdSpoolDir=/run/t/spool
    SlurmctldPidFile=/run/t/slurmctld.pid
    SlurmdPidFile=/run/t/slurmd.pid
    ProctrackType=proctrack/linuxproc
    TaskPlugin=task/none
    SelectType=select/cons_tres
    SelectTypeParameters=CR_CPU
    PreemptType=preempt/partition_prio
    PreemptMode=REQUEUE
    SchedulerParameters=sched_interval=2,batch_sched_delay=0
    EnforcePartLimits=ALL
    MessageTimeout=60
    MpiDefault=none
    MailProg=/bin/true
    ReturnToService=2
    SlurmdParameters=config_overrides
    NodeName=n[1-4] CPUs=2 RealMemory=8000
    PartitionName=batch Nodes=ALL Default=YES MaxTime=1-0 State=UP
    PartitionName=spare Nodes=ALL PreemptMode=CANCEL State=UP
    PartitionName=urgent Nodes=ALL PriorityTier=2 State=UP
"""

# SLURM's commands find other clusters through its database. `far` has its controller and its one node on n4.
_DATABASE_PACKAGES = {"slurmdbd": "slurmdbd", "mariadbd": "mariadb-server"}
_WITH_DATABASE = "AccountingStorageType=accounting_storage/slurmdbd\nAccountingStorageHost=login\n"
_WITH_DATABASE += "AccountingStoragePass=/run/munge.socket\n"
_FAR = {
    "ClusterName=sandbox": "ClusterName=far",
    "SlurmctldHost=login": "SlurmctldHost=n4\nSlurmdPort=6820",
    "n[1-4] CPUs=2 RealMemory=8000": "n4 CPUs=2",  # as where nobody accounts for memory
    "/run/t/s": "/run/t/far/s",
}
_DATABASE = """
    AuthInfo=socket=/run/munge.socket
    DbdHost=login
    SlurmUser=root
    PidFile=/run/t/slurmdbd.pid
    StorageType=accounting_storage/mysql
    StorageHost=127.0.0.1
    StorageUser=root
"""


def obstacle(two_clusters=False):
    """Why SLURM cannot be started here, or None."""
    return missing(_PACKAGES | (_DATABASE_PACKAGES if two_clusters else {}))


class Slurm:
    """It ends with its sandbox. Each daemon's output is in its host's folder.

    With `two_clusters`, there is a second one, `far`, which `--clusters` reaches.
    """

    def __init__(self, sandbox, two_clusters=False):
        self._login = login = sandbox.login
        configuration = _CONFIGURATION + (_WITH_DATABASE if two_clusters else "")
        sandbox.variables["SLURM_CONF"] = str(write(sandbox.folder / "slurm.conf", configuration))
        write(sandbox.folder / "cgroup.conf", "CgroupPlugin=cgroup/v1\n")  # v2 needs systemd, even when unused
        login.run("mungekey", "--create", "--keyfile=/run/t/munge.key")
        files = [f"--{kind}-file=/run/t/munge.{kind}" for kind in ("key", "pid", "seed")]
        munge = _serve(login, "munged", "--foreground", "--force", "--socket=/run/munge.socket", *files)
        munge.wait_for(lambda: login.start("munge", "--no-input", "--socket=/run/munge.socket").wait() == 0)
        if two_clusters:
            self._start_database(sandbox)
            self._start_far_cluster(sandbox, configuration)
        login.run("mkdir", "/run/t/state")
        controller = _serve(login, "slurmctld", "-D", "-c")
        controller.wait_for(lambda: "Running as primary controller" in controller.output)
        for node in sandbox.nodes:
            node.run("mkdir", "/run/t/spool")
            _serve(node, "slurmd", "-D")
        self.wait_until(lambda: login.run("sinfo", "--noheader", "--format=%D %t", "--partition=batch") == "4 idle\n")
        login.services |= set(login.processes())  # the controller has a helper process

    def jobs(self, field="%T"):
        """A field of `squeue`, by default the state, for each job or array task that has not ended."""
        lines = self._login.run("squeue", "--noheader", "--array", f"--format=%i {field}").splitlines()
        return dict(line.split(" ", 1) for line in lines)

    def wait_until(self, condition, seconds=600):
        """Ask once a second, since every question starts a process."""
        deadline = time.monotonic() + seconds
        while not (outcome := condition()):
            assert time.monotonic() < deadline, f"The condition never came true. The queue: {self.jobs('%T %r')}"
            time.sleep(1)
        return outcome

    def _start_database(self, sandbox):
        login, data = self._login, ["--no-defaults", "--datadir=/run/t/database", "--user=root"]
        login.run("mariadb-install-db", *data)
        private = ["--bind-address=127.0.0.1", "--socket=/run/t/database.socket", "--skip-grant-tables"]
        database = _serve(login, "mariadbd", *data, *private)
        database.wait_for(lambda: "ready for connections" in database.output)
        write(sandbox.folder / "slurmdbd.conf", _DATABASE).chmod(0o600)
        daemon = _serve(login, "slurmdbd", "-D")
        daemon.wait_for(lambda: " started" in daemon.output)

    def _start_far_cluster(self, sandbox, configuration):
        for here, there in _FAR.items():
            configuration = configuration.replace(here, there)
        host, file = sandbox.nodes[-1], str(write(sandbox.folder / "far.conf", configuration))
        host.run("mkdir", "-p", "/run/t/far/state", "/run/t/far/spool")
        controller = _serve(host, "slurmctld", "-D", "-c", SLURM_CONF=file)
        controller.wait_for(lambda: "Running as primary controller" in controller.output)
        _serve(host, "slurmd", "-D", SLURM_CONF=file)


def _serve(host, *command, **variables):
    daemon = host.start(*command, **variables)
    host.services.add(daemon.pid)
    return daemon
