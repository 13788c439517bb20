          GH_TOKEN: ${{ github.token }}
        run: |
          # A workflow's own push starts no Pages build, so ask for one while the publisher waits for the page.
          pages="repos/$GITHUB_REPOSITORY/pages"
          branch=$(gh api "$pages" --jq 'select(.build_type != "workflow") | .source.branch') || branch=
          if [ -z "$branch" ]; then
            echo "GitHub Pages serves no branch of this repository, so no build is requested."
            exec copydesk publish
          fi
          built=$(gh api "$pages/builds/latest" --jq .commit) || built=
          request_build() {
            tip=$(git ls-remote origin "refs/heads/$branch" | cut -f1)
            [ "${tip:-$built}" = "$built" ] || { gh api --silent -X POST "$pages/builds" && built=$tip; }
          }
          copydesk publish &
          publisher=$!
          while kill -0 "$publisher" 2>/dev/null; do
            request_build || sleep 30
            sleep 2
          done
          # Taking a page down waits for nothing, so the publisher may have ended between two looks.
          request_build
          wait "$publisher"
