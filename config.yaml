# Every setting, with its default. The workflow reads the config.yaml in the folder that it runs in.
# `--configfile FILE` overrides this file, and `--config seed=1 'limits={memory_mb: 4000}'` both.

# A folder of CNF files, searched recursively, where a file's family is its folder's name; or a CSV
# or TSV sheet with the columns `path` and, if known, `family`. Empty: a generated demonstration set.
instances:

# Instead of `instances`, fetch them from the Global Benchmark Database.
download:
  # A query, such as "track=main_2024 and result=sat"; or a file of hashes or URLs; or both.
  query:
  list:
  # Experiments that share this folder fetch each file once.
  folder: downloads
  # The server, and its database that holds the families and results.
  server: https://benchmark-database.de
  database: meta
  # Files at a time, further tries of a request, and how long the server may be silent.
  connections: 2
  retries: 4
  timeout_seconds: 60

# Where tables, the report and everything else go.
results: results

# Where computed results are kept. Empty: RESULTS/store. Give several experiments the same store
# and they share their work.
store:

# The feature sets to compute: structure, satzilla-base, satzilla, graph, or all.
feature_sets: [all]

# Your own tables of features (CSV, TSV or Parquet), each compared as a set named after its file.
# A table needs a column of GBD hashes or of instance names. Its timings count as its cost.
extra_features: []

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

# The jobs that go to a cluster. Neither setting affects a result.
cluster:
  # Instances are bundled into jobs of about this long. Raise it if jobs wait long in the queue.
  job_minutes: 30
  # No job asks for more time. Keep it within your partition's limit.
  max_minutes: 1440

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

satzilla:
  # Simplify by CaDiCaL's preprocessor first, as SATzilla does by SatELite. It takes seconds on
  # large formulas. Without it, only units are propagated.
  preprocess: false

# Scales the work budgets of the satzilla and graph sets. More makes more values exact, the
# estimates closer and the probes longer. Compare only values computed with the same effort.
feature_effort: 1

evolution:
  # The numbers of conflicts after which the structure is measured. The last one sets the cost.
  checkpoints: [0, 100, 1000, 10000, 100000]
  # alive: the learnt clauses that the solver still holds. all: every one that it has learnt.
  clauses: alive

runtimes:
  # The built-in solvers to run. Empty: none of them.
  solvers: [kissat, cadical, glucose, maplesat, minisat, lingeling, asat]
  # Your own programs, by name. {cnf} is the formula; {model}, {proof} and {seed} are optional:
  #   external:
  #     my-solver: "bin/my-solver --seed={seed} {cnf}"
  #     minisat: "minisat {cnf} {model}"
  external: {}
  # A run's CPU limit. Empty: 60, or 2 in the demonstration. Raising it reruns only the timeouts.
  cpu_seconds:
  # Stops a solver that hangs. Empty: three times the CPU limit, plus 5.
  wall_seconds:
  # A run's resident memory, children included. Keep it below the machine's memory a core.
  memory_mb: 8000
  # Seeds vary the search; repetitions repeat the same search, to average out timing noise.
  seeds: [0]
  repetitions: 1
  # Checks the UNSAT answers of external solvers that write a {proof}: "drat-trim {cnf} {proof}".
  proof_checker:
  # A CSV of runtimes to use instead of running any solver, and the time limit that they had.
  published:
  cutoff:

classification:
  # Smaller families are listed but not evaluated. Raise it to 6 or so for steadier figures.
  min_family_size: 2
  # With more formulas than this, the tree's leave-one-out gives way to `folds` stratified folds.
  # The extra trees always use those folds.
  leave_one_out_limit: 1000
  folds: 5
  # The trees in the random forest, and the extra trees in each fold.
  forest_trees: 200

portfolio:
  # A training instance counts 1/distance to this power; a higher one trusts only the nearest.
  exponent: 2
  # How many of the nearest training instances count. Empty: all.
  neighbours:
  # The selector learns an unsolved run as this many times the cutoff.
  penalty: 1
  # With more formulas or families than this, leaving one out gives way to `folds` folds.
  leave_one_out_limit: 2000
  folds: 10
  # Bootstrap samples behind each interval.
  resamples: 2000

selection:
  # The folder of an ASlib scenario to evaluate the selectors on. Empty: this run's own tables.
  scenario:
  # Some of nearest-neighbours, ridge, pairwise-forests, hierarchical-clustering, forest and auto.
  # Empty: all.
  selectors: []

# The experiment of "The Fractal Dimension of SAT Formulas". The files in presets/ fill this in.
paper:
  # The name of a competition's track. With one, the default target is the experiment.
  track:
  # How many instances the whole track has, for stating the coverage.
  size:
  # An ASlib folder that supplies SATzilla's features, families and runtimes, and how the track's
  # ids start in it.
  scenario:
  prefix: ""
  # Families that the classifiers and portfolios do not see.
  left_out: []
  # Also follow the structure under learnt clauses, which runs a solver to the last checkpoint.
  evolution: false

# How the clusters of a formula's solutions are found and sized.
survey:
  # A formula with at most so many solutions is enumerated instead. 0: always survey.
  enumeration_limit: 20000
  # A cluster with at most so many solutions is counted exactly. 0: always estimate.
  flood_limit: 20000
  # The survey ends once the last half of its solutions has added at most this share of weight.
  tolerance: 0.005
  # Scales the budgets of work. Raise it if surveys are incomplete or sizes still move.
  effort: 1

# The target `landscape`. An experiment runs on random 3-SAT at each of its sizes and ratios, with so
# many formulas, whose seeds count up from `seed`. These values are a demonstration;
# presets/solution-space.yaml has the paper's.
landscape:
  experiments: [bias, paths, sizes, ward, complexity, overlaps, frozen]
  # How uniform each sampler is. Only formulas with 10 to 5,000 solutions can be tested.
  bias: {variables: [20, 50], ratios: [3.8, 4.0, 4.2], formulas: 8}
  # How often ballistic search finds a path within a cluster.
  paths: {variables: [64], ratios: [3.0, 3.4, 3.8, 4.2], formulas: 6}
  # Estimated against counted sizes, for clusters of up to 100,000 solutions.
  sizes: {variables: [32, 48], ratios: [3.6, 4.0], formulas: 6}
  # Dendrograms and distance matrices. The page shows one seed of the largest size.
  ward: {variables: [64], ratios: [1.0, 4.0, 4.25], formulas: 4}
  # The number of clusters and the weight of the largest. A peak needs a ratio on each side.
  complexity: {variables: [24, 32, 48, 64], ratios: [2.6, 3.0, 3.3, 3.6, 3.9, 4.2], formulas: 10}
  # The overlaps between samples.
  overlaps: {variables: [32, 64], ratios: [4.0], formulas: 12}
  # The variables that a walk at T = 0 never flips, and the length of that walk.
  frozen: {variables: [32, 64, 128], ratios: [4.2, 4.25], formulas: 12}
  frozen_sweeps: 16384
  # The number of jobs that share the work: at least your cores. Results do not depend on it.
  jobs: 4

# The target `tuning`. These values are a demonstration; presets/parameter-setting.yaml is larger.
tuning:
  # ergo (built in), minisat (from the PATH), or a command line with {flags}.
  solver: ergo
  # The parameters to tune, and their values. Empty: MiniSat's five. See docs/tuning.md.
  parameters: {}
  # Classes of generated formulas, used when `instances` is empty. Empty: the paper's seven, small.
  classes: {}
  # The share of each family of your own instances that is held out: its largest.
  hold_out: 0.3
  # The features of our model. `satscope tune` computes them for each formula, so keep them cheap.
  feature_sets: [satzilla-base]
  # A run's budget in training, and on a held-out formula (null: the same). Raise the second if the
  # page says that held-out runs gave no answer.
  conflicts: 300000
  test_conflicts: null
  # Backstops for one run, and for preprocessing one formula.
  cpu_seconds: 600
  memory_mb: 8000
  # Runs of one setting on a training formula, and on a held-out one. All but the first shuffle it.
  seeds: 2
  test_seeds: 3
  # The mean share of the grid's settings that a race runs on a formula. More is surer and slower.
  race_share: 0.26
  # A race stops a run at this many times the median conflicts on its formula.
  cap: 2
  # Run the whole grid, for the paper's model and the best fixed setting. It takes most of the time;
  # our model does without.
  grid: true
  # The training formulas of each family on which parameters are swept one at a time. 0: no sweeps.
  sweep_formulas: 2
  # A family's best settings in training that also run on its held-out formulas, for the best in
  # hindsight. The size of the grid makes that exact.
  contenders: 4
  # The number of jobs that share each phase: at least your cores. Results do not depend on it.
  jobs: 4

decomposition:
  # Who joins the most frequent variable in its cluster. hamming: the variables that share at least
  # `radius` clauses with it. euclidean: those that share one, and whose number is within `radius`
  # of its own. louvain: its community.
  neighbourhood: hamming
  # Empty: 1 for hamming and 50 for euclidean. Euclidean 0 takes one variable at a time.
  radius:
  # A variable below this multiple of the mean density is noise, and is solved last. 0: no noise.
  density: 0
  # Apply DPLL's unit and pure literal rules before the first cluster.
  simplify: false
  # Follow the unit clauses that a cluster's solution leaves. false only substitutes its values.
  unit_propagation: true
  # DPLL solves a cluster of up to so many variables exactly; each more can double its time.
  dpll_limit: 12
  # Larger clusters go to Bees Swarm Optimization, whose time grows with the product of these two.
  bees: 5
  bee_rounds: 4
  # A longer clause makes no neighbours, which keeps the time linear. It is still solved.
  max_clause_length: 400
  # The radii of the figures. Each is stored by itself, so adding one computes only that.
  euclidean_radii: [10, 50, 250, 1000]
  hamming_radii: [1, 2, 3, 5]
  # How often the greedy baseline goes through the variables.
  greedy_sweeps: 10
  # CaDiCaL's budget for each of its three runs. It sets the cost; raise it if few are solved.
  conflicts: 10000

rules:
  # The most terms, joined by "or", in a rule over the structure features.
  terms: 2
  # A condition must set right more than this share of the formulas with the rarer answer. Raise it
  # for shorter rules.
  penalty_share: 0.02
  # The most thresholds tried on a feature. With more places where the answers meet, no rule is
  # called optimal.
  splits: 32
  # The work for each rule: kicks of local search, then the SAT solver's conflicts. Raise conflicts
  # to 100000 or so to prove more rules optimal.
  kicks: 50
  conflicts: 500
  # The stratified folds behind the held-out accuracy.
  folds: 5
  # A question needs this many distinct formulas with each answer.
  min_cases: 3
  # Only so many families, the largest first, and so many questions on solvers get a rule.
  max_questions: 100
  # The target `rules` compares the encodings and MaxSAT on generated tables of these sizes, with
  # this budget for each run.
  comparison_rows: [50, 100, 200, 400]
  comparison_conflicts: 50000
