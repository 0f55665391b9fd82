# The experiment of "The Fractal Dimension of SAT Formulas". The default target writes
# RESULTS/paper.html, and its tables and figures in RESULTS/paper/experiment/. No solver is timed.
#
#   snakemake --cores 8 --configfile presets/sat-race-2010.yaml \
#     --config instances=FOLDER 'runtimes={published: race.csv}' 'paper={scenario: SAT12-INDU}'
#
# Give any of the three: the CNF files, a table of runtimes, and an ASlib scenario.

feature_sets: [structure, satzilla]

paper:
  track: SAT Race 2010
  size: 100
  # As ASlib's SAT12-INDU names these instances.
  prefix: SAT-Race-2010-CNF/
  # The paper drops these two instances, on which SATzilla's extractor fails.
  left_out: [post]

runtimes:
  solvers: []
  # For a table that does not state its time limit:
  # cutoff: 900
