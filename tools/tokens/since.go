package tokens

import (
	"fmt"
	"strconv"
	"strings"
	"time"
)

// ParseSince reads the start of a count: a date or time in now's zone, an RFC
// 3339 time, "today", or an age such as 90m, 12h or 7d.
func ParseSince(s string, now time.Time) (time.Time, error) {
	word := strings.ToUpper(strings.TrimSpace(s))
	if word == "TODAY" {
		word = now.Format(time.DateOnly)
	}
	for _, layout := range []string{time.DateOnly, "2006-01-02 15:04", "2006-01-02T15:04", time.DateTime, "2006-01-02T15:04:05", time.RFC3339} {
		if t, err := time.ParseInLocation(layout, word, now.Location()); err == nil {
			return t, nil
		}
	}
	if days, ok := strings.CutSuffix(word, "D"); ok {
		if n, err := strconv.ParseUint(days, 10, 16); err == nil {
			return now.AddDate(0, 0, -int(n)), nil
		}
	} else if age, err := time.ParseDuration(strings.ToLower(word)); err == nil && age >= 0 {
		return now.Add(-age), nil
	}
	return time.Time{}, fmt.Errorf("cannot count since %q; give a date as 2027-01-31, today, or an age as 90m, 12h or 7d", s)
}
