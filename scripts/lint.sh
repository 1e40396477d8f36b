#!/bin/sh
# Usage: lint.sh [ARGUMENT...]
# Runs the pinned golangci-lint, first building it in $SWARM_TEST_CACHE
# (default: .cache) if it is not there.
set -eu

version=2.16.0
root=$(cd "$(dirname "$0")/.." && pwd)
cache=${SWARM_TEST_CACHE:-$root/.cache}
mkdir -p "$cache"
cache=$(cd "$cache" && pwd)
dest=$cache/golangci-lint-$version

# golangci-lint finds cached results by content, but they hold absolute paths.
# Given another checkout's, it looks there for the //nolint comments.
export GOLANGCI_LINT_CACHE="$cache/lint-results$root"

# It is compiled here, since one built by an older Go cannot read this code.
if [ ! -x "$dest/bin/golangci-lint" ]; then
	echo "lint: building golangci-lint $version in $dest" >&2
	GOBIN=$dest/bin go install "github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v$version"
fi
exec "$dest/bin/golangci-lint" run --allow-parallel-runners "$@"
