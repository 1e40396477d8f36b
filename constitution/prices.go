package constitution

import (
	_ "embed"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/BurntSushi/toml"
)

// Prices is the [prices] table of the settings: what models cost, by name. It
// holds only the project's own entries; Of falls back on the built-in ones.
type Prices map[string]Price

// Price is what one model costs.
type Price struct {
	Rates
	// Long, if set, applies to the whole of a request with a longer prompt.
	Long *LongRates `json:"long,omitempty" toml:"long"`
}

// LongRates are the rates for prompts of more than Above tokens.
type LongRates struct {
	Above int64 `json:"above" toml:"above"`
	Rates
}

// Rates are in US dollars for a million tokens. Input and Output are required.
// Without a rate of its own the cache costs as much as input.
type Rates struct {
	Input          *float64 `json:"input" toml:"input"`
	Output         *float64 `json:"output" toml:"output"`
	CacheRead      *float64 `json:"cache_read,omitempty" toml:"cache_read"`
	CacheWrite     *float64 `json:"cache_write,omitempty" toml:"cache_write"`
	CacheWriteHour *float64 `json:"cache_write_hour,omitempty" toml:"cache_write_hour"`
}

// maxRate is far above any list price, and keeps sums from overflow.
const maxRate = 1e5

//go:embed prices.toml
var builtinPricesTOML string

var builtinPrices = sync.OnceValue(func() (prices Prices) {
	if _, err := toml.Decode(builtinPricesTOML, &prices); err != nil {
		panic(err) // the file is part of the program, and tested
	}
	return prices
})

// Check returns an error for each entry that is incomplete or out of range.
func (p Prices) Check() error {
	var errs []error
	for _, model := range slices.Sorted(maps.Keys(p)) {
		if !p[model].valid() {
			errs = append(errs, fmt.Errorf("prices.%q: give input and output in dollars for a million tokens, "+
				"from 0 to %g, as { input = 3, output = 15 }; a long table also needs above", model, maxRate))
		}
	}
	return errors.Join(errs...)
}

func (p Price) valid() bool {
	return p.Rates.valid() && (p.Long == nil || p.Long.valid() && p.Long.Above > 0)
}

func (r Rates) valid() bool {
	return r.Input != nil && r.Output != nil && !slices.ContainsFunc(
		[]*float64{r.Input, r.Output, r.CacheRead, r.CacheWrite, r.CacheWriteHour},
		func(rate *float64) bool { return rate != nil && (*rate < 0 || *rate > maxRate) })
}

// Of returns the price of a model as a CLI names it. A provider's prefix, a
// release date and the case do not matter, but no price is guessed from the
// name of a similar model.
func (p Prices) Of(model string) (Price, bool) {
	if price, ok := p.find(model); ok {
		return price, true
	}
	return builtinPrices().find(model)
}

func (p Prices) find(model string) (Price, bool) {
	if price, ok := p[model]; ok {
		return price, price.valid()
	}
	plain := plainModel(model)
	for _, name := range slices.Sorted(maps.Keys(p)) {
		// An entry that names a provider or a date is for that one alone.
		if spelled := respell(name); spelled == plain || spelled == respell(model) {
			return p[name], p[name].valid()
		}
	}
	return Price{}, false
}

// modelTrimmings matches what providers put around a model's name, as in
// us.anthropic.NAME-20250929-v1:0, openai/NAME, NAME@20250929 and NAME[1m].
var modelTrimmings = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(.*/)?(([a-z]+-)?anthropic-)?|([-@]20\d\d-?\d\d-?\d\d)?(-v\d:\d)?(\[\w+\])?$`)
})

func plainModel(model string) string { return modelTrimmings().ReplaceAllString(respell(model), "") }

func respell(model string) string { return strings.ReplaceAll(strings.ToLower(model), ".", "-") }
