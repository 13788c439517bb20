# Turns a listed reviewer's approval into a manifest entry, and keeps one report on each pull request.
# It has secrets, so it clones only the publishing branch and reads the pull request as data.
name: Copydesk review

on:
  pull_request_target:
    branches: [@BRANCH@]
  workflow_run:
    workflows: [Copydesk reviewed]
    types: [completed]
  workflow_dispatch:
    inputs:
      number:
        description: The pull request's number
        required: true

jobs:
  review:
    runs-on: ubuntu-latest
    container: python:3.13
    timeout-minutes: 15
    steps:
      @INSTALL@
      - name: Approve and report
        env:
          PULL_REQUEST: ${{ github.event.pull_request.number || github.event.workflow_run.display_title || inputs.number }}
          COPYDESK_FORGE_URL: ${{ github.server_url }}
          COPYDESK_FORGE_TOKEN: ${{ secrets.COPYDESK_FORGE_TOKEN }}
          COPYDESK_SIGNING_KEY: ${{ secrets.COPYDESK_SIGNING_KEY }}
        run: |
          @REVIEW@
