#!/bin/sh
# copydesk-hook: runs the hook of the same name from the folder that your own core.hooksPath names.
own=@OWN@
[ -x "$own" ] || exit 0
exec "$own" "$@"
