# Plain commands, so that a runner needs neither Node.js nor an action from another host.
- name: Install Copydesk
  env:
    COPYDESK_SOURCE: ${{ vars.COPYDESK_SOURCE }}
    DEFAULT_SOURCE: @SOURCE@
  run: |
    @PIP@
- name: Clone the publishing branch
  env:
    REPOSITORY: ${{ github.server_url }}/${{ github.repository }}.git
    BRANCH: @BRANCH@
    GIT_TOKEN: ${{ @TOKEN@ }}
  run: |
    signed_in="Authorization: Basic $(printf 'copydesk:%s' "$GIT_TOKEN" | base64 -w0)"
    git clone --quiet --branch "$BRANCH" --config "http.$REPOSITORY.extraHeader=$signed_in" "$REPOSITORY" .
