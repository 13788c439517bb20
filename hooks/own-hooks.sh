#!/bin/sh
# copydesk-hook: prints the folder in which Git would look for hooks, were it not for Copydesk.
git config --type=path --get-all core.hooksPath | {
    folder=${0%/*}/../../hooks
    while IFS= read -r named; do
        case $named in copydesk/hooks | */copydesk/hooks) ;; *) folder=$named ;; esac
    done
    printf '%s\n' "$folder"
}
