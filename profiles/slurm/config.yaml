# Snakemake's own options on a SLURM cluster, on top of profiles/default. See docs/cluster.md.
executor: slurm
# How many jobs may be queued or running at once.
jobs: 200
# A job's third attempt asks for all the memory and time that the settings allow.
retries: 3
# Tables and the report are written on the machine that you start from, which others share.
local-cores: 2
# How long a file written on one node may take to appear on another.
latency-wait: 60
# These two work with and without accounting. Jobs go to your default account.
slurm-status-command: squeue
slurm-no-account: true
# Otherwise a job's command, with your settings in it, passes through one more shell.
slurm-pass-command-as-script: true
