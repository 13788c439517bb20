# Publishes what is due: after a push, and every hour for posts that wait for a date or were held.
name: Copydesk publish

on:
  push:
    branches: [@BRANCH@]
  schedule:
    - cron: "23 * * * *"
  workflow_dispatch:

# A run that is cancelled in the middle of a share leaves it unconfirmed. Gitea honours this from 1.26.
concurrency:
  group: copydesk-publish
  cancel-in-progress: false

jobs:
  publish:
    runs-on: ubuntu-latest
    container: python:3.13
    timeout-minutes: 45 # keep this above `site.verify_timeout`
    steps:
      @INSTALL@
      - name: Publish
        env:
          # A secret that you have not set is empty, which does no harm. Each channel has two lines here.
          @SECRETS@
        run: copydesk publish
