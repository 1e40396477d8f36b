#!/bin/sh
# Usage: run.sh PROGRAM [ARGUMENT...]
# Becomes bin/PROGRAM, in the caller's folder, after building bin/ if it is stale.
set -eu

root=$(dirname "$(readlink -f -- "$0")")/..

holds_go() { [ -f "$1" ]; }

# Succeeds if a program is missing, or older than a source file or folder.
stale() (
	cd "$root"
	set -- -false
	for dir in cmd/*/; do
		program=bin/${dir#cmd/}
		program=${program%/}
		holds_go "$dir"*.go || continue
		[ -x "$program" ] || return 0
		set -- "$@" -o -newer "$program"
	done
	[ -n "$(find go.mod go.sum cmd tools launcher handoff adapters constitution internal \
		\( "$@" \) ! -name '*_test.go' -print 2>/dev/null)" ]
)

if stale; then
	echo "$1: building..." >&2
	(unset GOOS GOARCH && "$root/scripts/build.sh" "$root/bin") </dev/null >&2
fi
program=$root/bin/$1
shift
exec "$program" "$@"
