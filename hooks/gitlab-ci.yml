# Copydesk's jobs. Make every secret a protected variable with the environment scope `copydesk`: then no
# merge request's pipeline has one. The publisher takes these, where they are set:
# @VARIABLES@

.copydesk:
  image: python:3.13
  variables:
    GIT_DEPTH: "0"
    DEFAULT_SOURCE: @SOURCE@
    BRANCH: @BRANCH@
  before_script:
    - |
      @PIP@

# Refuses a merge request that would publish what nobody approved.
copydesk-gate:
  extends: .copydesk
  rules:
    - if: $CI_MERGE_REQUEST_TARGET_BRANCH_NAME == @BRANCH@
    # Your `workflow: rules` may allow no merge request pipeline, as in GitLab's Pages tutorial.
    - if: $CI_COMMIT_BRANCH && $CI_COMMIT_BRANCH != @BRANCH@
  script:
    # A fork's pipeline runs in the fork, whose own branch may be stale.
    - git fetch "${CI_MERGE_REQUEST_PROJECT_URL:-origin}" "$BRANCH" || git fetch origin "$BRANCH"
    - git -c user.name=Copydesk -c user.email=copydesk@localhost merge --quiet --no-edit FETCH_HEAD
    - copydesk gate --format gitlab FETCH_HEAD HEAD >copydesk-findings.json
  artifacts:
    when: always
    reports:
      codequality: copydesk-findings.json

# Turns a listed reviewer's approval into a manifest entry, and keeps one report on each merge request. An
# approval starts no pipeline, so a webhook triggers this one on the publishing branch. To run it by hand,
# start a pipeline there with the variable MERGE_REQUEST.
copydesk-review:
  extends: .copydesk
  needs: []
  resource_group: copydesk-review
  environment: {name: copydesk, action: prepare}
  rules:
    - if: $CI_COMMIT_BRANCH == @BRANCH@ && ($CI_PIPELINE_SOURCE == "trigger" || $MERGE_REQUEST)
  script:
    - export COPYDESK_FORGE_URL="$CI_SERVER_URL"
    - read_number='import json, sys; print(json.load(sys.stdin)["object_attributes"]["iid"])'
    - PULL_REQUEST=${MERGE_REQUEST:-$(python -c "$read_number" <"$TRIGGER_PAYLOAD")}
    # A push with the job's own token starts no pipeline. The runner puts that token into an address with no
    # user name, or has a credential helper give it, so the bot is named and the helpers are cleared.
    - git remote set-url origin "${CI_PROJECT_URL%%://*}://copydesk@${CI_PROJECT_URL#*://}.git"
    - git config --replace-all credential.helper ''
    - git config --add credential.helper '!f() { echo "password=$COPYDESK_FORGE_TOKEN"; }; f'
    - |
      @REVIEW@

# Publishes what is due. Add an hourly schedule, for posts that wait for a date or were held.
copydesk-publish:
  extends: .copydesk
  stage: deploy
  resource_group: copydesk-publish
  environment: copydesk
  rules:
    - if: $CI_COMMIT_BRANCH == @BRANCH@ && $CI_PIPELINE_SOURCE != "trigger"
  script:
    - copydesk publish
