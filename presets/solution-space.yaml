# The experiments of "Numerical Solution-Space Analysis of Satisfiability Problems", at its sizes and
# numbers of formulas. It is work for a cluster, and writes RESULTS/landscape.html.
#
#   snakemake landscape --profile profiles/slurm --configfile presets/solution-space.yaml
#
# Every result is stored as it is found, so you can start with fewer formulas and add more.

landscape:
  bias: {variables: [20, 30, 40, 50], ratios: [2.5, 3.0, 3.5, 4.0, 4.25], formulas: 50}
  paths: {variables: [128], ratios: [3.0, 3.2, 3.4, 3.6, 3.8, 4.0, 4.2], formulas: 1000}
  sizes: {variables: [32, 48, 64, 96], ratios: [3.4, 3.8, 4.2], formulas: 50}
  ward: {variables: [256], ratios: [1.0, 4.0, 4.25], formulas: 10}
  complexity:
    variables: [32, 64, 96, 128, 144, 256]
    ratios: [2.0, 2.5, 3.0, 3.2, 3.4, 3.5, 3.6, 3.7, 3.8, 3.9, 4.0, 4.1, 4.2]
    formulas: 200
  overlaps: {variables: [32, 64, 128, 256], ratios: [4.0], formulas: 1000}
  frozen: {variables: [64, 128, 256, 512, 1024, 2048], ratios: [4.2, 4.25], formulas: 100}
  frozen_sweeps: 1048576
  jobs: 400
