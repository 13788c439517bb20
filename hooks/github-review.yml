# Turns a listed reviewer's approval into a manifest entry, and keeps one report on each pull request.
# It has secrets, so it checks out only the publishing branch and reads the pull request as data.
name: Copydesk review

on:
  workflow_run:
    workflows: [Copydesk reviewed]
    types: [completed]
  workflow_dispatch:
    inputs:
      number:
        description: The pull request's number
        required: true

permissions:
  contents: write # to push the entry
  pull-requests: write # for the report

concurrency:
  group: copydesk-review ${{ github.event.workflow_run.display_title || format('Review of {0}', inputs.number) }}

jobs:
  review:
    runs-on: ubuntu-latest
    timeout-minutes: 15
    environment: copydesk # limit it to the publishing branch, and keep the secrets there
    steps:
      @INSTALL@
      - uses: actions/checkout@v7
        with:
          ref: @BRANCH@
          fetch-depth: 0
          # A push with the workflow's own token starts no check, so a bot's token is better.
          token: ${{ secrets.COPYDESK_FORGE_TOKEN || github.token }}
      - name: Approve and report
        env:
          PULL_REQUEST: ${{ github.event.workflow_run.display_title || inputs.number }}
          COPYDESK_FORGE_URL: ${{ github.api_url }}
          COPYDESK_FORGE_TOKEN: ${{ secrets.COPYDESK_FORGE_TOKEN || github.token }}
          COPYDESK_SIGNING_KEY: ${{ secrets.COPYDESK_SIGNING_KEY }}
        run: |
          @REVIEW@
