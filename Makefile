# What the tests fetch goes in .cache, or in $SWARM_TEST_CACHE.

.PHONY: build test lint agents bench soak dist

build:
	scripts/build.sh bin

# -trimpath lets every checkout use what another has compiled.
test:
	$(MAKE) --no-print-directory -j2 lint agents
	go vet ./...
	go test -trimpath -race -count=1 -timeout 30m ./...

lint:
	scripts/lint.sh ./...

# The real agent CLIs are required in CI. Elsewhere their tests skip without them.
agents:
	scripts/fetch-agents.sh || { [ -z "$$CI" ] && echo "The tests of real agent CLIs will be SKIPPED." >&2; }

bench: build
	go run ./tools/bench

soak:
	go test ./e2e -count=1 -timeout 60m -v -run TestSoak -soak

dist:
	scripts/dist.sh
