# Snakemake's own options on a workstation. An option on the command line overrides them.
cores: all
# The default scheduler solves an integer program a step, and takes seconds with many jobs.
scheduler: greedy
scheduler-subsample: 50
# satscope locks the results folder itself, in a way that a killed run cannot leave locked.
nolock: true
# Planning writes files while Snakemake looks for inputs, so a cached listing would miss some.
max-inventory-time: 0
keep-going: true
rerun-incomplete: true
show-failed-logs: true
quiet: [host, reason]
