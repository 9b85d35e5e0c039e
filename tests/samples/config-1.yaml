version: 1
seats:
  - name: boss
    command: first-engine
    options: {EvalFile: my.nnue, Learning: off}
    calibration: 0.75
    weight: 2
  - second-engine
  - command: [third-engine, --uci]
    ssh: [-p, 2222, me@far]
    threads: 4
    hash: 512
options:
  Strategy: arbiter
  Mate Guard: false
journal: votes
