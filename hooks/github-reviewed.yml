# These events run the pull request's own copy of a workflow, so this one has no secret and no rights.
# Its end starts copydesk-review.yml, which runs as the default branch has it and asks the forge itself.
name: Copydesk reviewed
run-name: Review of ${{ github.event.pull_request.number }}

on:
  @EVENTS@

permissions: {}

jobs:
  reviewed:
    runs-on: ubuntu-latest
    timeout-minutes: 5
    steps:
      - run: "true"
