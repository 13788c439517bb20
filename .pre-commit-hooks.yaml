- id: copydesk-gate
  name: Copydesk gate
  description: Refuses a push to the publishing branch that would publish what nobody approved.
  entry: copydesk gate --pre-commit
  language: python
  stages: [pre-push]
  minimum_pre_commit_version: "3.2.0"
  always_run: true
  pass_filenames: false
  verbose: true
