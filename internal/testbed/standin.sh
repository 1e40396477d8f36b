#!/bin/sh
# Usage: standin [SCRIPT [ARGUMENT...]]
# A stand-in for an agent CLI. It appends each line that it is sent to
# $WORK/ROLE.heard, and then runs SCRIPT, if there is one.
export -p >"$WORK/$SWARMFORGE_ROLE.env"
: >>"$WORK/$SWARMFORGE_ROLE.heard"
while printf '> ' && IFS= read -r line; do
	printf '%s\n' "$line" >>"$WORK/$SWARMFORGE_ROLE.heard"
	[ $# -eq 0 ] || sh "$@" </dev/null
done
