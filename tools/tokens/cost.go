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

// costOf returns what one response costs at a price.
func costOf(t transcript.Tokens, price constitution.Price) Money {
	r := price.Rates
	if long := price.Long; long != nil && t.Total()-t.Output > long.Above {
		r = long.Rates
	}
	write := cmp.Or(r.CacheWrite, r.Input)
	const million = 1e6
	return Dollars((float64(t.Input)**r.Input +
		float64(t.Output)**r.Output +
		float64(t.CacheRead)**cmp.Or(r.CacheRead, r.Input) +
		float64(t.CacheWrite-t.CacheWriteHour)**write +
		float64(t.CacheWriteHour)**cmp.Or(r.CacheWriteHour, write)) / million)
}
