- uses: actions/setup-python@v7
  with:
    python-version: "3.13"
- name: Install Copydesk
  env:
    COPYDESK_SOURCE: ${{ vars.COPYDESK_SOURCE }}
    DEFAULT_SOURCE: @SOURCE@
  run: |
    @PIP@
