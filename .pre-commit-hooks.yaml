- id: synclint
  name: synclint
  description: Finds what would break a Flux, Argo CD or Helm sync, with no cluster
  entry: synclint
  language: node
  # With file names the hook would start once for each batch, and not at all for a commit that only deletes.
  pass_filenames: false
  always_run: true
  # Without these it would run again for each other hook that is installed, such as commit-msg.
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  minimum_pre_commit_version: 3.2.0
