package adapters

import (
	"cmp"
	"strconv"
	"strings"
	"time"
)

const (
	// "try again in 1 hour 20 minutes", "resets in 2h30m", "retry after ~45 s"
	resetAfter Pattern = `(?i)\b(?:again|resets?|retry(?:ing)?) (?:in|after) ~?((?:\d[\d.]* ?[a-z]+(?:,? (?:and )?)?)+)`
	resetUnit  Pattern = `(?i)(\d[\d.]*) ?(ms|[dhms])[a-z]*(.*)`
	// "resets 3pm (Europe/Paris)", "try again at Jan 2nd, 2027 11:05 AM"
	resetClock Pattern = `(?i)\b(?:again|resets?)(?: at| on)? (?:([a-z]{3})[a-z]* (\d\d?)[a-z]*,? (?:\d{4},? )?(?:at )?)?` +
		`(\d\d?)(?::(\d\d) ?([ap]m)?| ?([ap]m))(?: \(([\w/+-]+)\))?`
)

// resetTime returns when a limit's message says that it ends, or the zero time.
func resetTime(message string, now time.Time) time.Time {
	if m := resetAfter.groups(message); m != nil {
		if wait := duration(m[1]); wait > 0 {
			return now.Add(wait)
		}
	}
	if m := resetClock.groups(message); m != nil {
		return clockTime(m, now)
	}
	return time.Time{}
}

func duration(words string) time.Duration {
	units := map[string]time.Duration{"d": 24 * time.Hour, "h": time.Hour, "m": time.Minute, "s": time.Second, "ms": time.Millisecond}
	var total time.Duration
	for m := resetUnit.groups(words); m != nil; m = resetUnit.groups(m[3]) {
		n, _ := strconv.ParseFloat(m[1], 64) // nonsense counts as zero
		total += time.Duration(n * float64(units[strings.ToLower(m[2])]))
	}
	return total
}

// clockTime returns the time that the groups of resetClock name. One that has
// just passed is meant; an earlier one means tomorrow, or next year.
func clockTime(m []string, now time.Time) time.Time {
	const justPassed = 15 * time.Minute
	number := func(s string) int {
		n, _ := strconv.Atoi(s) // digits, or empty for zero
		return n
	}
	if zone, err := time.LoadLocation(m[7]); m[7] != "" && err == nil {
		now = now.In(zone)
	}
	hour := number(m[3])
	switch strings.ToLower(cmp.Or(m[5], m[6])) {
	case "am":
		hour %= 12
	case "pm":
		hour = hour%12 + 12
	}

	year, month, day := now.Date()
	named, err := time.Parse("Jan", m[1])
	if err == nil {
		month, day = named.Month(), number(m[2])
	}
	at := time.Date(year, month, day, hour, number(m[4]), 0, 0, now.Location())
	switch {
	case err != nil && now.Sub(at) > justPassed:
		return at.AddDate(0, 0, 1)
	case at.AddDate(0, 6, 0).Before(now):
		return at.AddDate(1, 0, 0)
	}
	return at
}
