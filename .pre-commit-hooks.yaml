- id: spotflood-snapshot
  name: The logic means what its snapshot says
  description: Refuses a change of meaning that the snapshot does not record. Give the game and the snapshot as `args`.
  entry: spotflood snapshot --check
  language: rust
  pass_filenames: false
  always_run: true

- id: spotflood-check
  name: The logic has no mistakes
  description: Runs spotflood's lints. Give the game as `args`.
  entry: spotflood check
  language: rust
  pass_filenames: false
  always_run: true
