version: 1
rules: [first_seat.py]
seats:
  - command: opener
    when: {max_move: 10}
  - command: defender
    when: {max_score: -150, min_clock: 2.5}
  - command: finisher
    when:
      max_pieces: 7
  - command: all-rounder
    weight: 3
options:
  Strategy: first_seat
