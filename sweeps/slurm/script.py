"""The batch script of a job array. It computes one share, and has the job requeued if SLURM takes its time away."""

import shlex
from collections.abc import Sequence

from .commands import RETRY_SECONDS

# SLURM sends USR1 shortly before the time limit, and TERM at the limit and when it cancels or preempts the job.
_SCRIPT = """\
#!/bin/bash
set -- {command} "share=$SLURM_ARRAY_TASK_ID/{shares}"
allowed={requeues} restarts=${{SLURM_RESTART_COUNT:-0}} stopped= sweep=

give_up() {{
    echo "The job was stopped more often than cluster.requeues=$allowed allows, and is not requeued again."
    exit 1
}}
stop() {{
    [[ $sweep ]] && kill -TERM "$sweep" 2> /dev/null
}}
ask() {{
    for seconds in {waits}; do
        "$@" && return
        sleep "$seconds"
    done
    "$@"
}}
was_taken_away() {{  # TERM alone does not tell that from scancel
    [[ $(ask squeue --noheader --states=all --jobs="$job" --Format=PreemptTime,Reason) =~ [1-9]|TimeLimit ]]
}}

trap 'stopped=time; stop' USR1
trap 'stopped=${{stopped:-signal}}; stop' TERM
job=${{SLURM_ARRAY_JOB_ID}}_$SLURM_ARRAY_TASK_ID
echo "Job $job on $SLURMD_NODENAME, start $((restarts + 1))"
((restarts > allowed)) && give_up  # SLURM also requeues on its own, as when a node fails

"$@" &
sweep=$!
[[ $stopped ]] && stop
while kill -0 "$sweep" 2> /dev/null; do wait "$sweep"; done  # a signal ends a wait early
wait "$sweep"
status=$?

if ((status > 128)) && {{ [[ $stopped == time ]] || {{ [[ $stopped ]] && was_taken_away; }}; }}; then
    ((restarts >= allowed)) && give_up
    echo "The job has met its time limit or was preempted. Requeuing it."
    ask scontrol requeue "$job"
fi
exit "$status"
"""


def batch_script(command: Sequence[str], shares: int, requeues: int) -> str:
    """The script that all of an array's jobs run. Nothing in `command` can be read as shell code or as a directive.

    Args:
        command: A program with its arguments, to which each job adds its own `share=I/N`.
        shares: N.
        requeues: How often a job may start again.
    """
    waits = " ".join(map(str, RETRY_SECONDS))
    return _SCRIPT.format(command=shlex.join(command), shares=shares, requeues=requeues, waits=waits)
