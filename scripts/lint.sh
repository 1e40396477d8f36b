#!/bin/sh
# Usage: lint.sh [ARGUMENT...]
# Runs the pinned golangci-lint, first fetching it into $SWARM_TEST_CACHE
# (default: .cache) if it is not there.
set -eu

version=2.12.2
root=$(cd "$(dirname "$0")/.." && pwd)
cache=${SWARM_TEST_CACHE:-$root/.cache}
mkdir -p "$cache"
cache=$(cd "$cache" && pwd)
dest=$cache/golangci-lint-$version

# golangci-lint finds cached results by content, but they hold absolute paths.
# Given another checkout's, it looks there for the //nolint comments.
export GOLANGCI_LINT_CACHE="$cache/lint-results$root"

# conda-forge's build takes seconds to fetch, and compiling takes minutes.
from_conda() {
	command -v micromamba >/dev/null &&
		micromamba create -q -y -p "$dest" --override-channels -c conda-forge "golangci-lint=$version"
}

if [ ! -x "$dest/bin/golangci-lint" ]; then
	echo "lint: fetching golangci-lint $version into $dest" >&2
	rm -rf "$dest"
	from_conda >&2 || GOBIN=$dest/bin go install "github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v$version"
fi
exec "$dest/bin/golangci-lint" run --allow-parallel-runners "$@"
