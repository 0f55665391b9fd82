# presets/parameter-setting.yaml with more training, and with held-out formulas that take MiniSat's
# defaults about a second or more in every class. It takes about two and a half CPU hours:
#   snakemake --cores 2 tuning --configfile presets/parameter-setting-large.yaml
tuning:
  solver: minisat
  conflicts: 20000000
  race_share: 0.4
  test_seeds: 1
  contenders: 2
  sweep_formulas: 6
  jobs: 8
  classes:
    random-sat:
      kind: random
      answer: sat
      train:
        [{variables: 200, formulas: 12}, {variables: 225, formulas: 16},
         {variables: 250, formulas: 6}]
      test: {variables: 300, formulas: 30}
    random-unsat:
      kind: random
      answer: unsat
      train:
        [{variables: 200, formulas: 5}, {variables: 225, formulas: 3},
         {variables: 250, formulas: 2}]
      test: {variables: 300, formulas: 20}
      contenders: 3
    pigeonhole:
      kind: pigeonhole
      train:
        [{holes: 7}, {holes: 7, pigeons: 9}, {holes: 7, pigeons: 10}, {holes: 7, pigeons: 12},
         {holes: 8}, {holes: 8, pigeons: 10}, {holes: 8, pigeons: 11}, {holes: 8, pigeons: 13},
         {holes: 9}]
      test:
        [{holes: 9, pigeons: 12}, {holes: 9, pigeons: 16}, {holes: 9, pigeons: 18}, {holes: 10}]
      test_seeds: 2
    composite:
      kind: factorization
      train:
        [{bits: 25, formulas: 8}, {bits: 27, formulas: 12}, {bits: 28, formulas: 6},
         {bits: 29, formulas: 12}, {bits: 31, formulas: 6}]
      test: {bits: 34, formulas: 50}
    prime:
      kind: factorization
      common: {prime: true}
      train:
        [{bits: 24, formulas: 3}, {bits: 25, formulas: 2}, {bits: 26, formulas: 2},
         {bits: 28, formulas: 2}]
      test: {bits: 33, formulas: 6}
    hanoi:
      kind: hanoi
      common: {disks: 7}
      train:
        [{disks: 6, steps: 59}, {disks: 6, steps: 61}, {disks: 6, steps: 62}, {disks: 6, steps: 63},
         {steps: 68}, {steps: 72}, {steps: 76}, {steps: 80}, {steps: 85}, {steps: 88}, {steps: 92},
         {steps: 106}, {steps: 121}, {disks: 8, steps: 110}, {disks: 8, steps: 125}]
      test:
        [{disks: 8, steps: 150}, {disks: 8, steps: 160}, {disks: 8, steps: 170},
         {disks: 8, steps: 180}, {disks: 8, steps: 190}, {disks: 8, steps: 200}]
    sliding-tile:
      kind: sliding-tile
      common: {size: 4}
      train:
        [{scramble: 22, formulas: 12}, {scramble: 25, formulas: 12}, {scramble: 28, formulas: 12}]
      test: {scramble: 34, formulas: 50}
