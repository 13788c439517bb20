# Searches your site for what nobody approved, and for approved posts that are missing. The publish workflow
# runs it on the live site. To stop a leak before it is live, put it between your own build and deployment:
#
#   audit:
#     needs: build
#     uses: ./.github/workflows/copydesk-audit.yml
#     with: {artifact: github-pages}
#   deploy:
#     needs: audit
name: Copydesk audit

on:
  workflow_call:
    inputs:
      artifact:
        description: The artifact that holds the built site. Without one, the live site is searched.
        type: string
        default: ""
  workflow_dispatch:

permissions:
  contents: read

jobs:
  audit:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      @INSTALL@
      # History has the approved version of an edited post, and the text of a deleted one.
      - uses: actions/checkout@v7
        with:
          fetch-depth: 0
          persist-credentials: false
      - uses: actions/download-artifact@v7
        if: inputs.artifact
        with:
          name: ${{ inputs.artifact }}
          path: ${{ runner.temp }}/site
      - name: Audit
        env:
          ARTIFACT: ${{ inputs.artifact }}
        run: |
          [ -n "$ARTIFACT" ] || exec copydesk audit
          site=$RUNNER_TEMP/site
          # GitHub Pages' artifact is one archive.
          if [ -f "$site/artifact.tar" ]; then
            tar -xf "$site/artifact.tar" -C "$site"
            rm "$site/artifact.tar"
          fi
          copydesk audit "$site"
