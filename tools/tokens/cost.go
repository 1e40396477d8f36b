package tokens

import (
	"cmp"
	"fmt"
	"math"
	"strconv"

	"swarmforge/adapters/transcript"
	"swarmforge/constitution"
)

// Money is in billionths of a US dollar, so that sums are exact.
type Money int64

const dollar = 1e9

// Dollars returns an amount as Money.
func Dollars(amount float64) Money { return Money(math.Round(amount * dollar)) }

// Dollars returns m in dollars.
func (m Money) Dollars() float64 { return float64(m) / dollar }

// String shows cents, and more digits for what would round to nothing.
func (m Money) String() string {
	if m > 0 && m < dollar/100 {
		return fmt.Sprintf("$%.4f", max(m.Dollars(), 0.0001))
	}
	return fmt.Sprintf("$%.2f", m.Dollars())
}

// MarshalJSON writes dollars.
func (m Money) MarshalJSON() ([]byte, error) {
	return strconv.AppendFloat(nil, m.Dollars(), 'f', -1, 64), nil
}

// tariff is a model's price with every rate filled in.
type tariff struct {
	short, long rates
	above       int64 // the longest prompt at the short rates
}

// rates are in Money for one token.
type rates struct{ input, output, cacheRead, cacheWrite, cacheWriteHour float64 }

func newTariff(price constitution.Price) *tariff {
	t := &tariff{short: newRates(price.Rates), above: math.MaxInt64}
	if price.Long != nil {
		t.long, t.above = newRates(price.Long.Rates), price.Long.Above
	}
	return t
}

func newRates(r constitution.Rates) rates {
	each := func(perMillion ...*float64) float64 { return *cmp.Or(perMillion...) * dollar / 1e6 }
	return rates{
		each(r.Input), each(r.Output), each(r.CacheRead, r.Input),
		each(r.CacheWrite, r.Input), each(r.CacheWriteHour, r.CacheWrite, r.Input),
	}
}

// cost returns what one response costs.
func (t *tariff) cost(used *transcript.Tokens) Money {
	r := &t.short
	if used.Total()-used.Output > t.above {
		r = &t.long
	}
	return Money(math.Round(r.input*float64(used.Input) +
		r.output*float64(used.Output) +
		r.cacheRead*float64(used.CacheRead) +
		r.cacheWrite*float64(used.CacheWrite-used.CacheWriteHour) +
		r.cacheWriteHour*float64(used.CacheWriteHour)))
}
