#!/bin/sh
# Usage: build.sh DIR
# Builds every program into DIR, for $GOOS and $GOARCH. Each arrives by a rename,
# so a running program is untouched and two builds may run at once.
set -eu

command -v go >/dev/null || {
	echo "cannot build swarm: go is not on PATH; install it from https://go.dev/dl" >&2
	exit 1
}
mkdir -p "$1"
dest=$(readlink -f -- "$1")
cd "$(dirname "$(readlink -f -- "$0")")/.."

work=$(mktemp -d "$dest/.build.XXXXXX")
trap 'rm -rf "$work"' EXIT
trap 'exit 1' HUP INT TERM
touch "$work/.started"

commit=unknown
if [ -e .git ]; then
	commit=$(git describe --always --dirty --abbrev=12 --exclude '*' 2>/dev/null) || commit=unknown
fi
CGO_ENABLED=0 GOWORK=off go build -trimpath -buildvcs=false \
	-ldflags "-s -w -X swarmforge/cmd/internal/cli.commit=$commit" -o "$work/" ./cmd/...

# Date the programs from the start, so that an edit made meanwhile is newer.
touch -r "$work/.started" "$work"/*
mv -f "$work"/* "$dest"
