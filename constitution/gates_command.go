package constitution

import (
	"cmp"
	"maps"
	"slices"
)

// GateCommand is a gate made of any shell command.
type GateCommand struct {
	// Preset fills in the keys that are not set.
	Preset GatePreset `json:"preset,omitempty" toml:"preset"`
	Run    string     `json:"run,omitempty" toml:"run"`
	// Needs names a program without which the gate is skipped.
	Needs string `json:"needs,omitempty" toml:"needs"`
	// SARIF names the file that Run writes, or is "-" for its standard output.
	// If it is empty, the exit status decides.
	SARIF string `json:"sarif,omitempty" toml:"sarif"`
	// When, if set, lists paths of which one must have changed.
	When    []string `json:"when,omitempty" toml:"when"`
	Mode    GateMode `json:"mode,omitempty" toml:"mode"`
	Timeout Duration `json:"timeout,omitzero" toml:"timeout"`
}

// Resolved returns the command with its preset and the default mode filled in.
func (c GateCommand) Resolved() GateCommand {
	p := gatePresets()[string(c.Preset)]
	if c.Run == "" {
		c.Run, c.Needs = p.Run, cmp.Or(c.Needs, p.Needs)
	}
	if c.When == nil {
		c.When = p.When
	}
	c.SARIF, c.Mode = cmp.Or(c.SARIF, p.SARIF), cmp.Or(c.Mode, GateBlock)
	return c
}

// GatePreset names a ready GateCommand.
type GatePreset string

// UnmarshalText implements encoding.TextUnmarshaler.
func (p *GatePreset) UnmarshalText(word []byte) error {
	return gateWord(p, "preset", word, GatePresets()...)
}

// GatePresets returns the names of the presets.
func GatePresets() []string { return slices.Sorted(maps.Keys(gatePresets())) }

// The gates set SWARM_OUT to a folder that is kept with their logs, and
// SWARM_BASE to the commit that the role started from.
func gatePresets() map[string]GateCommand {
	audit := func(needs, run string, when ...string) GateCommand {
		return GateCommand{Needs: needs, Run: run, When: when}
	}
	return map[string]GateCommand{
		"semgrep": {Needs: "semgrep", Run: "semgrep scan --config p/default --metrics off --quiet --sarif", SARIF: "-"},
		"sbom":    {Needs: "syft", Run: `syft scan dir:. --quiet --output "cyclonedx-json=$SWARM_OUT/sbom.cdx.json"`},
		"openapi": {
			Needs: "oasdiff",
			When:  []string{"openapi.yaml", "openapi.yml", "openapi.json"},
			Run: `git diff --name-only --diff-filter=M "$SWARM_BASE" HEAD -- '*openapi.y*ml' '*openapi.json' | while read -r spec; do ` +
				`old="$SWARM_OUT/base-${spec##*/}"; git cat-file blob "$SWARM_BASE:$spec" >"$old" && ` +
				`oasdiff breaking "$old" "$spec" --fail-on ERR || exit; done`,
		},
		"go-audit":       audit("govulncheck", "govulncheck ./...", "go.mod", "go.sum"),
		"npm-audit":      audit("npm", "npm audit --audit-level=high", "package.json", "package-lock.json"),
		"pnpm-audit":     audit("pnpm", "pnpm audit --audit-level high", "package.json", "pnpm-lock.yaml"),
		"yarn-audit":     audit("yarn", "yarn npm audit --severity high", "package.json", "yarn.lock"),
		"pip-audit":      audit("pip-audit", "if [ -f requirements.txt ]; then pip-audit -r requirements.txt; else pip-audit .; fi", "requirements.txt", "pyproject.toml"),
		"cargo-audit":    audit("cargo-audit", "cargo audit", "Cargo.toml", "Cargo.lock"),
		"bundle-audit":   audit("bundle-audit", "bundle-audit check --update", "Gemfile", "Gemfile.lock"),
		"composer-audit": audit("composer", "composer audit --locked", "composer.json", "composer.lock"),
		"jvm-audit":      audit("osv-scanner", "osv-scanner scan --recursive .", "pom.xml", "gradle.lockfile"),
	}
}
