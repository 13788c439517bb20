#!/bin/sh
# copydesk-hook: runs the hook of the same name from the folder that core.hooksPath named before.
own=@OWN@
[ -x "$own" ] || exit 0
exec "$own" "$@"
