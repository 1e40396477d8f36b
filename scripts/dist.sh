#!/bin/sh
# Writes an archive for each platform, and their checksums, into dist/.
set -eu
cd "$(dirname "$0")/.."

rm -rf dist
mkdir -p dist/completions
# Each has the name under which its shell finds it.
./swarm completion bash >dist/completions/swarm.bash
./swarm completion zsh >dist/completions/_swarm
./swarm completion fish >dist/completions/swarm.fish

for os in linux darwin; do
	for arch in amd64 arm64; do
		name=swarm-$os-$arch
		GOOS=$os GOARCH=$arch scripts/build.sh "dist/$name/bin"
		cp -R dist/completions docs README.md CHANGELOG.md "dist/$name"
		tar -czf "dist/$name.tar.gz" -C dist "$name"
		rm -r "dist/$name"
	done
done
rm -r dist/completions

cd dist
if command -v sha256sum >/dev/null; then
	sha256sum -- *.tar.gz
else
	shasum -a 256 -- *.tar.gz
fi >SHA256SUMS
cat SHA256SUMS
