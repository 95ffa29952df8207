"""`cluster=slurm`: a stage becomes an array of jobs, each of which resumes one share of it."""
