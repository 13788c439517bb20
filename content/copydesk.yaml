version: 1

# The remote and branch whose push publishes. `local` is a rehearsal that never leaves this machine.
remote: local
branch: @BRANCH@
timezone: UTC

site:
  title: @TITLE@
  author: @AUTHOR@
  # To go public, give the site's address, and a folder (`output`) or a branch that is served there.
  # url: https://blog.example/
  # branch: gh-pages

linkedin:
  mode: local  # or paste, off, or api after `copydesk login`

# More channels, each rehearsed for as long as `remote` is `local`. To use them, set `version` to 2.
# channels:
#   bluesky: {account: ada.example}
#   mastodon: {account: ada@social.example, delay: 2h}
#   letter: {kind: buttondown, account: ada}
#   x: {kind: paste, account: ada}

# Models run only where a role names one.
# roles:
#   writer: {model: NAME, base_url: URL, api_key_env: VARIABLE}
#   checker: {model: NAME, base_url: URL, api_key_env: VARIABLE}

# feeds: [https://news.example/feed.xml]
