package constitution

import (
	"testing"

	"swarmforge/internal/tomlfile"
)

func TestBuiltinPricesAreComplete(t *testing.T) {
	var strict Prices
	if err := tomlfile.Decode("prices.toml", builtinPricesTOML, &strict); err != nil {
		t.Fatal(err)
	}
	if err := builtinPrices().Check(); err != nil || len(strict) == 0 {
		t.Errorf("%d prices: %v", len(strict), err)
	}
}

func TestPriceOfAModel(t *testing.T) {
	var own Prices
	src := `"GPT-5.5" = { input = 7, output = 1 }
"cheap/claude-opus-4-6" = { input = 2, output = 1 }`
	if err := tomlfile.Decode("prices", src, &own); err != nil {
		t.Fatal(err)
	}
	const unknown = -1
	for model, want := range map[string]float64{
		"claude-opus-4-6": 5, "claude-opus-4.6": 5, "claude-opus-4-6[1m]": 5, "cheap/claude-opus-4-6": 2,
		"claude-opus-4-20250514": 15, "claude-sonnet-4-5@20250929": 3, "us.anthropic.claude-sonnet-4-5-20250929-v1:0": 3,
		"gpt-5.5": 7, "openai/gpt-5.5-2026-04-23": 7,
		"claude-opus-4-99": unknown, "gpt-5.5-turbo": unknown, "": unknown,
	} {
		got := float64(unknown)
		if price, ok := own.Of(model); ok {
			got = *price.Input
		}
		if got != want {
			t.Errorf("%q: input costs %v, want %v", model, got, want)
		}
	}
}

func TestIncompletePricesAreRefused(t *testing.T) {
	for _, entry := range []string{
		`{ input = 1 }`, `{ input = -1, output = 1 }`, `{ input = 1, output = 1, cache_read = 1e9 }`,
		`{ input = 1, output = 1, long = { input = 2, output = 2 } }`, `{ input = 1, output = 1, long = { above = 9 } }`,
	} {
		var own Prices
		if err := tomlfile.Decode("prices", "m = "+entry, &own); err != nil {
			t.Fatal(err)
		}
		if _, ok := own.Of("m"); ok || own.Check() == nil {
			t.Errorf("%s is accepted", entry)
		}
	}
}
