      - uses: actions/setup-python@v7
        with:
          python-version: "3.13"
      - name: Install Copydesk
        env:
          COPYDESK_SOURCE: ${{ vars.COPYDESK_SOURCE }}
          DEFAULT_SOURCE: @SOURCE@
        run: |
          # Only a URL will do: a bare name would fetch someone else's package.
          from=${COPYDESK_SOURCE:-$DEFAULT_SOURCE}
          if [[ $from != *://* ]]; then
            echo "::error::Set the repository variable COPYDESK_SOURCE to git+https://HOST/PATH@COMMIT or a wheel's URL."
            exit 1
          fi
          pip install --quiet -- "$from"
