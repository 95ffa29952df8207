import pytest

from lcs_core import InputError
from lcs_sweeps.config.request import read_request
from lcs_sweeps.config.slurm import minutes_in, sbatch_options
from support.sweeps import write


def cluster(*overrides, config_dir=None):
    return read_request(overrides, config_dir).cluster


@pytest.mark.parametrize(
    ("time", "minutes"),
    {
        **{"90": 90, "1:30": 2, "0:01": 1, "1:30:00": 90, "00:05:00": 5, "72:00:00": 4320},
        **{"2-0": 2880, "1-12": 2160, "1-0:30": 1470, "1-00:00:01": 1441, "45m": 45, "1h30m": 90, "2d": 2880},
    }.items(),
)
def test_a_time_means_what_it_means_to_slurm(time, minutes):
    assert minutes_in(time) == minutes


def test_a_time_comes_through_the_override_grammar_as_it_was_typed():
    for time in ("90", "00:05:00", "2-12:00:00", "4h"):
        assert cluster("cluster=slurm", f"cluster.time={time}").time == time


def test_options_are_given_one_by_one_or_together_over_those_of_a_file(tmp_path):
    lab = """
        defaults: [slurm, _self_]
        time: "8:00:00"
        account: 2024
        options: {mem: 4G, qos: low, exclusive: true, mail_type: [END, FAIL]}
    """
    write(tmp_path / "cluster/lab.yaml", lab)
    typed = ["+cluster.options={nice:5}", "cluster.options.mail-type=END", "cluster.options.exclusive=false"]
    settings = cluster("cluster=lab", config_dir=tmp_path)
    assert (settings.kind, settings.time, settings.account) == ("slurm", "8:00:00", "2024")
    assert sbatch_options(settings.options) == {"mem": "4G", "qos": "low", "exclusive": None, "mail-type": "END,FAIL"}
    options = sbatch_options(cluster("cluster=lab", *typed, config_dir=tmp_path).options)
    assert options == {"mem": "4G", "qos": "low", "nice": "5", "mail-type": "END"}


def test_a_list_for_slurm_is_no_sweep():
    settings = cluster("cluster=slurm", "cluster.partition=short,long", "cluster.options.exclude=n1,n2")
    assert (settings.partition, sbatch_options(settings.options)) == ("short,long", {"exclude": "n1,n2"})


def test_a_file_of_ones_own_that_is_named_slurm_keeps_its_meaning(tmp_path):
    write(tmp_path / "cluster/slurm.yaml", "kind: remote\naddress: head:6379")
    assert cluster("cluster=slurm", config_dir=tmp_path).address == "head:6379"
    assert cluster("cluster=builtin:slurm", config_dir=tmp_path).kind == "slurm"


@pytest.mark.parametrize(
    ("overrides", "message"),
    [
        ("cluster.jobs=4", "cluster.jobs needs cluster=slurm"),
        ("cluster=serial cluster.options.mem=4G", "cluster.options needs cluster=slurm"),
        ("cluster=slurm cluster.address=head:6379", "cluster.address needs cluster=remote"),
        ("cluster=slurm cluster.jobs=0", "cluster.jobs must be a whole number from 1"),
        ("cluster=slurm cluster.jobs=2,4", "cannot be swept"),
        ("cluster=slurm cluster.time=0", "cluster.time must be a time such as"),
        ("cluster=slurm cluster.time=1.5h", "cluster.time must be a time such as"),
        ("cluster=slurm cluster.cpus=4 cluster.workers=2", "cluster.workers .* at least cluster.cpus"),
        ("cluster=slurm cluster.options=--mem", "as in cluster.options.mem=4G"),
        ("cluster=slurm cluster.options.t=5", "cluster.options.t is not the long name"),
        ("cluster=slurm cluster.options.cpus_per_task=2", "set cluster.cpus"),
        ("cluster=slurm cluster.mem=4G", "cluster.options.mem"),
    ],
)
def test_bad_settings_are_refused_by_name(overrides, message):
    with pytest.raises(InputError, match=message):
        cluster(*overrides.split())
