# Refuses a pull request that would publish what nobody approved. Require the check `Copydesk gate / *`.
name: Copydesk gate

on:
  pull_request:
    branches: [@BRANCH@]

jobs:
  gate:
    runs-on: ubuntu-latest
    container: python:3.13
    timeout-minutes: 15
    steps:
      @INSTALL@
      - name: Judge the merge against its base
        env:
          NUMBER: ${{ github.event.pull_request.number }}
        run: |
          git fetch --quiet origin "refs/pull/$NUMBER/head"
          git -c user.name=Copydesk -c user.email=copydesk@localhost merge --quiet --no-ff --no-edit FETCH_HEAD
          copydesk gate --format github HEAD^1 HEAD
