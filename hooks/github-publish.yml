# Publishes what is due: after a push, and every hour for posts that wait for a date or were held.
name: Copydesk publish

on:
  push:
    branches: [@BRANCH@]
  schedule:
    - cron: "23 * * * *"
  workflow_dispatch:

permissions:
  contents: write # to push the ledger, and the site's branch if there is one
@PERMISSIONS@
# A run that is cancelled in the middle of a share leaves it unconfirmed, so later runs wait.
concurrency:
  group: copydesk-publish
  cancel-in-progress: false

jobs:
  publish:
    runs-on: ubuntu-latest
    timeout-minutes: 45 # keep this above `site.verify_timeout`
    environment: copydesk # limit it to the publishing branch, and keep the secrets there
    steps:
      @INSTALL@
      - uses: actions/checkout@v7
        with:
          ref: @BRANCH@
          fetch-depth: @DEPTH@
      - name: Publish
        env:
          # A secret that you have not set is empty, which does no harm. Each channel has two lines here.
          @SECRETS@
@PUBLISH@
