package constitution

import (
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"mvdan.cc/sh/v3/syntax"

	"swarmforge/internal/tomlfile"
)

func decodeGates(src string) (Gates, error) {
	g := DefaultGates()
	if err := tomlfile.Decode("gates", src, &g); err != nil {
		return g, err
	}
	return g, g.Validate()
}

func TestGatesSurviveJSON(t *testing.T) {
	g, err := decodeGates(`build = "b"
		lint = "l"
		sensitive = []
		mode.lint = "Off"
		coverage.minimum = 80
		command.audit = {preset = "go-audit", timeout = "1m"}`)
	if err != nil {
		t.Fatal(err)
	}
	data, _ := json.Marshal(g)
	var stored Gates
	if err := json.Unmarshal(data, &stored); err != nil || !reflect.DeepEqual(stored, g) {
		t.Errorf("got %+v, %v\nwant %+v", stored, err, g)
	}
	if got := g.Commands(); !slices.Equal(got, []string{"b", "govulncheck ./..."}) {
		t.Errorf("commands: %q", got)
	}
}

func TestGateMistakes(t *testing.T) {
	for src, want := range map[string]string{
		`mode.test = "blok"`:           `did you mean "block"?`,
		`mode.tests = "off"`:           `did you mean "test"?`,
		`risky.block_from = "hihg"`:    `did you mean "high"?`,
		`command.a.preset = "semgerp"`: `did you mean "semgrep"?`,
		`command.a.mode = "warn"`:      "nothing to run",
		`command.test.run = "x"`:       "built-in gate",
		`command."../a".run = "x"`:     "lower-case letters",
		`coverage.minimum = 170`:       "0 to 100",
		`timeout = "0s"`:               "give a time",
	} {
		if _, err := decodeGates(src); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%s: got %v, want %s", src, err, want)
		}
	}
}

func TestGatePresetsAreShell(t *testing.T) {
	for name, c := range gatePresets() {
		if _, err := syntax.NewParser(syntax.Variant(syntax.LangPOSIX)).Parse(strings.NewReader(c.Run), name); err != nil || c.Needs == "" {
			t.Errorf("%s needs %q: %v", name, c.Needs, err)
		}
	}
}
