- id: synclint
  name: synclint
  description: Finds the Flux, Argo CD and Helm faults that appear only at sync time
  entry: synclint
  language: node
  # With file names the hook would start once for each batch, and not at all for a commit that only deletes.
  pass_filenames: false
  always_run: true
