#!/bin/bash
# `lcs run` on a Ray cluster inside one SLURM job. See docs/clusters.md.
#SBATCH --nodes=4 --ntasks-per-node=1 --exclusive --time=8:00:00 --signal=B:TERM@120
source .venv/bin/activate
export RAY_AUTH_MODE=token RAY_AUTH_TOKEN=$(python -c 'import secrets; print(secrets.token_hex(32))')
head=$SLURMD_NODENAME others=$((SLURM_JOB_NUM_NODES - 1))

# The head is a job step too, or it would outlive the job and be in the next one's way.
srun --nodes=1 --ntasks=1 --nodelist="$head" ray start --head --port=6379 --disable-usage-stats --block &
until (: < "/dev/tcp/$head/6379") 2> /dev/null; do kill -0 $! || exit 1; sleep 1; done
if ((others)); then
    srun --nodes=$others --ntasks=$others --exclude="$head" ray start --address="$head:6379" --block &
fi
exec lcs run "$@" cluster=remote cluster.address="$head:6379"
