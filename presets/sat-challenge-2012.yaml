# The experiment of "The Fractal Dimension of SAT Formulas" on the application track of SAT
# Challenge 2012, for which the paper gives no figures. The default target writes
# RESULTS/paper.html, and its tables and figures in RESULTS/paper/experiment/. No solver is timed.
#
#   snakemake --cores 8 --configfile presets/sat-challenge-2012.yaml \
#     --config instances=FOLDER 'runtimes={published: challenge.csv}'
#
# Give any of the CNF files, a table of runtimes, and an ASlib scenario as paper.scenario.

feature_sets: [structure, satzilla]

paper:
  track: SAT Challenge 2012 (application)
  size: 600

runtimes:
  solvers: []
  # For a table that does not state its time limit:
  # cutoff: 900
