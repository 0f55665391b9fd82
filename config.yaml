# Every setting, with its default. The workflow reads the config.yaml in the folder that it runs in.
# `--configfile FILE` overrides this file, and `--config seed=1 'limits={memory_mb: 4000}'` both.

# A folder of CNF files, searched recursively, where a file's family is its folder's name; or a CSV
# or TSV sheet with the columns `path` and, if known, `family`. Empty: a generated demonstration set.
instances:

# Where tables, the report and everything else go.
results: results

# Where computed results are kept. Empty: RESULTS/store. Give several experiments the same store
# and they share their work.
store:

# The feature sets to compute: structure, or all.
feature_sets: [all]

# Seeds the demonstration set, the community search and the learners.
seed: 0

# Compute everything again and overwrite what is stored, for instance to time it on a new machine.
# Best given once, as `--config recompute=true`.
recompute: false

# What reading a file, or any one computation on it, may use. An instance that needs more gets the
# status timeout or memout, and is tried again once you raise the limit.
limits:
  cpu_seconds: 3600
  memory_mb: 16000

# The five features. These defaults are GraphFeatSAT's: keep them to compare with published values.
structure:
  # A clause with more variables adds no edges. The VIG's size grows with the square of this.
  max_clause_length: 400
  # The dimensions are fitted over radii 1 to this. The range alone can move a dimension by 2.
  fit_radius: 6
  # The curves in covers.parquet end here at the latest.
  max_radius: 15
  # How many of the smallest occurrence counts are tried as the start of the power-law tail.
  xmin_candidates: 10

classification:
  # Smaller families are listed but not evaluated. Raise it to 6 or so for steadier figures.
  min_family_size: 2
  # With more formulas than this, leave-one-out gives way to `folds` stratified folds.
  leave_one_out_limit: 1000
  folds: 5
  # About a third of the trees vote on each formula.
  forest_trees: 200
