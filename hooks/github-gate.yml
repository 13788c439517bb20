# Refuses a pull request that would publish what nobody approved. Make `gate` a required check.
name: Copydesk gate

on:
  pull_request:
    branches: [@BRANCH@]

permissions:
  contents: read

jobs:
  gate:
    runs-on: ubuntu-latest
    timeout-minutes: 15
    steps:
      @INSTALL@
      # This is the pull request as it would be merged. Its first parent is the branch's tip.
      - uses: actions/checkout@v7
        with:
          fetch-depth: 0 # only history shows that an approval was withdrawn since
          persist-credentials: false
      - name: Judge the merge against its base
        run: copydesk gate --format github HEAD^1 HEAD
