package transcript

import (
	"strconv"
	"time"

	"github.com/tidwall/gjson"
)

// Values beyond these limits are not believed, and read as absent. They keep
// every sum far from overflow.
const (
	maxCount = 1e12 // tokens in one field
	maxCost  = 1e6  // dollars for one response
)

// str returns a raw JSON string as text, and any other value as "".
func str(raw []byte) string {
	if len(raw) == 0 {
		return ""
	}
	return gjson.ParseBytes(raw).Str
}

// number returns a raw JSON number from 0 to limit, and any other value as 0.
func number(raw []byte, limit float64) float64 {
	if len(raw) == 0 {
		return 0
	}
	if f, err := strconv.ParseFloat(string(raw), 64); err == nil && f > 0 && f <= limit {
		return f
	}
	return 0
}

// count is number for a count of tokens, which is nearly always plain digits.
func count(raw []byte) (n int64) {
	for _, c := range raw {
		if c < '0' || c > '9' || n >= maxCount/10 {
			return int64(number(raw, maxCount))
		}
		n = n*10 + int64(c-'0')
	}
	return n
}

// instant reads a time given in RFC 3339, or in seconds or milliseconds since
// 1970. It returns the zero time for any other value.
func instant(raw []byte) (t time.Time) {
	if len(raw) > 0 && raw[0] == '"' {
		if t.UnmarshalText(bare(raw)) != nil {
			return time.Time{}
		}
		return t
	}
	const year5000 = 1e11 // in seconds; in milliseconds it is 1973
	switch n := number(raw, year5000*1000); {
	case n == 0:
		return time.Time{}
	case n < year5000:
		return time.UnixMilli(int64(n * 1000))
	default:
		return time.UnixMilli(int64(n))
	}
}
