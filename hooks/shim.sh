#!/bin/sh
# copydesk-hook: written by `copydesk hooks install`, and removed by `copydesk hooks uninstall`.
hook=@HOOK@
python=@PYTHON@

# Another hook manager may have moved this file and chained it, and we may chain that manager in turn.
[ "$COPYDESK_CHAINING" = "$hook $PWD" ] && exit 0

input=$(cat)
replay() { [ -z "$input" ] || printf '%s\n' "$input"; }

status=0
for own in @OWN@; do
    if [ -x "$own" ] && ! cmp -s "$own" "${0%/*}/$hook"; then
        replay | COPYDESK_CHAINING="$hook $PWD" "$own" "$@" || status=$?
    fi
done

# -P keeps a module in the repository's root from standing in for one of ours.
if [ -x "$python" ]; then
    replay | "$python" -P -m copydesk_cli.hook "$hook" "$@" || status=$?
elif command -v copydesk >/dev/null; then
    replay | copydesk hooks run "$hook" "$@" || status=$?
else
    echo "copydesk: $python is gone, so this push cannot be checked." >&2
    echo "Install Copydesk again, then run: copydesk hooks install" >&2
    status=1
fi
exit $status
