#!/bin/sh
# Installs the pinned agent CLIs, and a Node to run them, for the tests.
# They go in $SWARM_TEST_CACHE/agents (default: .cache/agents), with a link to
# each program in its bin folder. No agent CLI and no install script is run.
set -eu

node_major=26
here=$(cd "$(dirname "$0")" && pwd)
dest=${SWARM_TEST_CACHE:-$here/../.cache}/agents
stamp=$(cat "$here/agents/package-lock.json" "$here/fetch-agents.sh" | cksum)
[ "$(cat "$dest/stamp" 2>/dev/null)" = "$stamp" ] && exit 0

fail() {
	echo "fetch-agents: $1" >&2
	exit 1
}
has() { command -v "$1" >/dev/null; }

case $(uname -sm) in
"Linux x86_64") platform=linux-x64 ;;
"Linux aarch64") platform=linux-arm64 ;;
*) fail "the tests of real agent CLIs need Linux on x86-64 or arm64" ;;
esac

mkdir -p "$dest/bin"
cd "$dest"
dest=$PWD
echo "fetch-agents: installing into $dest (about 2 GB)" >&2

if ! node/bin/node --version 2>/dev/null | grep -q "^v$node_major\."; then
	rm -rf node
	if has micromamba; then
		micromamba create -q -y -p "$dest/node" --override-channels -c conda-forge "nodejs=$node_major" >&2
	elif has npm; then
		mkdir node
		tar -xzf "$(npm pack --silent "node-$platform@$node_major")" -C node --strip-components 1
		rm -f ./node-*.tgz
	else
		fail "neither micromamba nor npm is on PATH; install one of them"
	fi
fi
PATH=$dest/node/bin:$PATH

if ! cmp -s "$here/agents/package-lock.json" installed-lock.json; then
	rm -f installed-lock.json
	cp "$here/agents/package.json" "$here/agents/package-lock.json" .
	npm ci --ignore-scripts --no-audit --no-fund --loglevel error >&2
	cp package-lock.json installed-lock.json
fi

link() {
	[ -x "$2" ] || fail "$dest/$2 is missing; remove $dest and run again"
	ln -sf "../$2" "bin/$1"
}
link node node/bin/node
link pi node_modules/.bin/pi
link codex node_modules/.bin/codex
link gemini node_modules/.bin/gemini
link copilot node_modules/.bin/copilot
# These two are put in place by install scripts, so take the binaries directly.
link claude "node_modules/@anthropic-ai/claude-code-$platform/claude"
link opencode "node_modules/opencode-$platform/bin/opencode"

echo "$stamp" >stamp
