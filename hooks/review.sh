if ! grep -qi '^forge *:' copydesk.yaml; then
  echo "copydesk.yaml names no forge, so a review approves nothing."
  exit 0
fi
number=${PULL_REQUEST##* }
git config user.name Copydesk
git config user.email copydesk@localhost
if [ -n "$COPYDESK_SIGNING_KEY" ]; then
  key=$(mktemp)
  trap 'rm -f "$key"' EXIT
  printf '%s\n' "$COPYDESK_SIGNING_KEY" | tr -d '\r' >"$key"
  git config copydesk.signingKey "$key"
fi
# Status 1 means that there is no entry yet, and the report says why.
copydesk approve --from-review "${number:?}" || [ $? = 1 ]
copydesk report "${number:?}"
