# "Parameter Setting in SAT Solver using Machine Learning Techniques" with the real MiniSat, which
# must be on the PATH. It takes about one CPU hour:
#   snakemake --cores 2 tuning --configfile presets/parameter-setting.yaml
# Every held-out formula is larger than those of its kind in training.
tuning:
  solver: minisat
  conflicts: 20000000
  classes:
    random-sat:
      kind: random
      answer: sat
      train: [{variables: 200, formulas: 12}, {variables: 225, formulas: 6}, {variables: 250}]
      test: {variables: 255, formulas: 20}
      test_seeds: 2
    random-unsat:
      kind: random
      answer: unsat
      train: [{variables: 200, formulas: 5}, {variables: 225}, {variables: 250}]
      test: {variables: 300, formulas: 20}
      test_seeds: 1
      contenders: 3
    pigeonhole:
      kind: pigeonhole
      train:
        [{holes: 7}, {holes: 7, pigeons: 9}, {holes: 7, pigeons: 10}, {holes: 7, pigeons: 12},
         {holes: 8}, {holes: 8, pigeons: 11}]
      test: [{holes: 9, pigeons: 13}, {holes: 9, pigeons: 14}, {holes: 9, pigeons: 15}]
      test_seeds: 2
    composite:
      kind: factorization
      train: [{bits: 25, formulas: 8}, {bits: 27, formulas: 12}, {bits: 28, formulas: 6}]
      test: [{bits: 29, formulas: 20}, {bits: 32, formulas: 6}]
    prime:
      kind: factorization
      common: {prime: true}
      train: [{bits: 24, formulas: 3}, {bits: 25, formulas: 2}, {bits: 26, formulas: 2}]
      test: [{bits: 27, formulas: 4}, {bits: 30, formulas: 2}]
      test_seeds: 2
    hanoi:
      kind: hanoi
      common: {disks: 7}
      train:
        [{disks: 6, steps: 59}, {disks: 6, steps: 61}, {disks: 6, steps: 62}, {disks: 6, steps: 63},
         {steps: 68}, {steps: 72}, {steps: 76}, {steps: 80}, {steps: 85}, {steps: 88}, {steps: 92}]
      test: [{steps: 98}, {steps: 106}, {steps: 114}, {steps: 121}, {steps: 125}, {steps: 128}]
    sliding-tile:
      kind: sliding-tile
      common: {size: 3}
      train: [{scramble: 24, formulas: 8}, {scramble: 27, formulas: 12}, {scramble: 30, formulas: 12}]
      test: [{scramble: 32, formulas: 25}, {scramble: 35, formulas: 25}]
