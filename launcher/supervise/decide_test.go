package supervise

import (
	"strings"
	"testing"
	"time"

	"swarmforge/adapters"
	"swarmforge/constitution"
	"swarmforge/handoff/ledger"
)

var noon = time.Date(2027, 1, 2, 12, 0, 0, 0, time.UTC)

// A fact is one way in which a situation differs from an idle agent with no mail.
type fact func(*situation)

func shows(state adapters.State, since time.Duration) fact {
	return func(s *situation) {
		s.sight.state, s.sight.since, s.sight.progressed = state, noon.Add(-since), noon.Add(-since)
	}
}

func woken(times int, ago time.Duration) fact {
	return func(s *situation) { s.call.attempts, s.call.last = times, noon.Add(-ago) }
}

func mailSince(ago time.Duration) fact {
	return func(s *situation) { s.inbox.Next, s.inbox.Latest = &ledger.Mail{}, noon.Add(-ago) }
}

func reminded(times int) fact { return func(s *situation) { s.call.reminders = times } }

func limitedFor(d time.Duration) fact {
	return func(s *situation) { s.sight.state, s.sight.limit.until = adapters.RateLimited, noon.Add(d) }
}

func commandFor(d time.Duration) fact {
	return func(s *situation) { s.inbox.Working, s.inbox.Seen = true, noon.Add(-d) }
}

func cutAfter(times int, ago time.Duration) fact {
	return func(s *situation) {
		shows(adapters.Busy, time.Minute)(s)
		s.cut = cut{asked: noon.Add(-time.Minute), tries: times, last: noon.Add(-ago)}
	}
}

func hasDraft(s *situation)   { s.sight.draft = "Mine" }
func hasMail(s *situation)    { mailSince(2 * time.Hour)(s) }
func holding(s *situation)    { s.inbox.Holding = &ledger.Mail{} }
func aside(s *situation)      { s.inbox.Aside = true }
func owed(s *situation)       { s.call.owed = noon }
func ours(s *situation)       { s.sight.state, s.sight.ours = adapters.Drafting, true }
func unsent(s *situation)     { s.call.unsent, s.submitDelay = true, 150*time.Millisecond }
func byArgument(s *situation) { s.call.byArgument = true }
func guessed(s *situation)    { s.sight.guessed = true }
func halted(s *situation)     { s.halted = true }
func waiting(s *situation)    { s.waiting = true }
func outdated(s *situation)   { s.outdated = true }
func stale(s *situation)      { s.stale = true }

func TestDecide(t *testing.T) {
	const second, minute, hour = time.Second, time.Minute, time.Hour
	type facts = []fact
	for name, c := range map[string]struct {
		facts   facts
		act     act
		why     string
		trouble string
	}{
		"nothing queued":      {},
		"mail":                {facts{hasMail}, wake, mail, ""},
		"mail behind a task":  {facts{hasMail, holding, shows(adapters.Idle, second)}, nothing, "", ""},
		"aside during a task": {facts{hasMail, holding, aside}, wake, mail, ""},
		"task after restart":  {facts{holding, owed}, wake, resume, ""},
		"paused":              {facts{hasMail, halted}, nothing, "", ""},

		"too early to retry":     {facts{hasMail, woken(1, 9*second)}, nothing, "", ""},
		"first retry":            {facts{hasMail, woken(1, 10*second)}, wake, mail, ""},
		"back-off doubles":       {facts{hasMail, woken(3, 39*second)}, nothing, "", ""},
		"back-off after a turn":  {facts{hasMail, woken(1, minute), shows(adapters.Idle, second)}, nothing, "", ""},
		"last retry pending":     {facts{hasMail, woken(6, minute)}, nothing, "", ""},
		"retries spent":          {facts{hasMail, woken(6, hour)}, nothing, "", "does not pick up"},
		"new mail earns one":     {facts{mailSince(second), woken(7, hour)}, wake, mail, "does not pick up"},
		"but not at once":        {facts{mailSince(0), woken(7, second)}, nothing, "", "does not pick up"},
		"first message trusted":  {facts{hasMail, woken(1, second), byArgument}, nothing, "", ""},
		"but not from impostors": {facts{hasMail, woken(1, second), byArgument, guessed}, wake, mail, ""},

		"CR waits for its delay":  {facts{hasMail, ours, unsent, woken(1, 0)}, nothing, "", ""},
		"CR follows":              {facts{hasMail, ours, unsent, woken(1, second)}, submit, "", ""},
		"CR follows into a pause": {facts{hasMail, ours, unsent, woken(1, second), halted}, submit, "", ""},
		"no CR without the text":  {facts{hasMail, unsent, woken(1, second)}, nothing, "", ""},
		"CLI may yet submit":      {facts{hasMail, ours, woken(1, second/2)}, nothing, "", ""},
		"wake left unsent":        {facts{hasMail, ours, woken(1, second)}, submit, "", ""},
		"reminder left unsent":    {facts{holding, ours}, submit, "", ""},
		"wake never submits":      {facts{hasMail, ours, woken(6, hour)}, nothing, "", "does not submit"},
		"leftover wake, no work":  {facts{ours}, nothing, "", ""},

		"mid-turn":           {facts{hasMail, shows(adapters.Busy, minute)}, nothing, "", ""},
		"frozen turn":        {facts{shows(adapters.Busy, 15*minute)}, nothing, "", "has not changed"},
		"slow gates":         {facts{holding, shows(adapters.Busy, hour), commandFor(30 * minute)}, nothing, "", ""},
		"idle during gates":  {facts{holding, commandFor(30 * minute)}, nothing, "", ""},
		"hung command":       {facts{holding, commandFor(hour)}, nothing, "", "in one swarm command"},
		"passing dialog":     {facts{hasMail, shows(adapters.Dialog, second/2)}, nothing, "", ""},
		"dialog":             {facts{hasMail, shows(adapters.Dialog, second)}, nothing, "", "asks"},
		"dialog, no work":    {facts{shows(adapters.Dialog, second)}, nothing, "", "asks"},
		"dialog in a pause":  {facts{halted, shows(adapters.Dialog, second)}, nothing, "", "asks"},
		"guessed, no work":   {facts{guessed, shows(adapters.Dialog, hour)}, nothing, "", ""},
		"young draft":        {facts{hasMail, shows(adapters.Drafting, second)}, nothing, "", ""},
		"old draft":          {facts{hasMail, shows(adapters.Drafting, hour)}, nothing, "", "behind a draft"},
		"old draft, no work": {facts{shows(adapters.Drafting, hour)}, nothing, "", ""},
		"unknown screen":     {facts{hasMail, shows(adapters.Unknown, minute)}, nothing, "", "not known"},
		"endless start":      {facts{hasMail, shows(adapters.Starting, hour)}, nothing, "", "finish starting"},
		"slow start":         {facts{hasMail, shows(adapters.Starting, minute)}, nothing, "", ""},

		"turn to be cut":      {facts{halted, cutAfter(0, hour)}, interrupt, "", ""},
		"CLI may yet heed it": {facts{halted, cutAfter(1, second)}, nothing, "", ""},
		"cut beside a draft":  {facts{halted, cutAfter(0, hour), hasDraft}, interrupt, "", ""},
		"draft is not risked": {facts{halted, cutAfter(1, 5*second), hasDraft}, nothing, "", ""},
		"interrupts unheeded": {facts{halted, cutAfter(5, minute)}, nothing, "", "could not be interrupted"},
		"no cut during gates": {facts{halted, cutAfter(0, hour), commandFor(second)}, nothing, "", ""},
		"no key at a dialog":  {facts{halted, cutAfter(0, hour), shows(adapters.Dialog, 0)}, nothing, "", ""},

		"reminder":          {facts{holding}, wake, reminder, ""},
		"second reminder":   {facts{holding, reminded(1), woken(0, minute)}, wake, reminder, ""},
		"not too often":     {facts{holding, reminded(1), woken(0, second)}, nothing, "", ""},
		"reminders spent":   {facts{holding, reminded(2)}, nothing, "", "work unfinished"},
		"waits on a person": {facts{holding, waiting}, nothing, "", ""},

		"rate limit":          {facts{holding, limitedFor(minute)}, nothing, "", ""},
		"rate limit over":     {facts{holding, limitedFor(0)}, wake, resume, ""},
		"rate limit, no work": {facts{limitedFor(0)}, nothing, "", ""},
		"rate limit of days":  {facts{holding, limitedFor(48 * hour)}, nothing, "", "still rate-limited"},
		"rate limit lasts":    {facts{holding, limitedFor(0), woken(6, hour)}, wake, resume, "still rate-limited"},

		"fresh role":             {facts{hasMail, stale}, restart, "", ""},
		"fresh role mid-turn":    {facts{hasMail, stale, shows(adapters.Busy, second)}, nothing, "", ""},
		"fresh role after limit": {facts{hasMail, stale, limitedFor(0)}, restart, "", ""},
		"new conf":               {facts{outdated}, restart, "", ""},
		"new conf, draft":        {facts{outdated, shows(adapters.Drafting, hour)}, nothing, "", ""},
		"new conf, silent turn":  {facts{outdated, holding, shows(adapters.Unknown, minute)}, nothing, "", ""},
	} {
		t.Run(name, func(t *testing.T) {
			s := situation{now: noon, limits: constitution.DefaultLimits()}
			shows(adapters.Idle, hour)(&s)
			for _, f := range c.facts {
				f(&s)
			}
			d := decide(s)
			if d.act != c.act || d.why != c.why || !strings.Contains(d.trouble, c.trouble) || (d.trouble == "") != (c.trouble == "") {
				t.Errorf("got %+v, want act %d, why %q, trouble %q", d, c.act, c.why, c.trouble)
			}
		})
	}
}

func TestAHalfDrawnScreenIsNoQuestion(t *testing.T) {
	var s sight
	s.see(adapters.Screen{Text: "────\n› Ask Codex to do anything\n────\n  ? for shortcuts\n", CursorX: 17, CursorY: 3, Width: 120}, noon)
	guess := s.prompt.read(s.screen, true, "")
	for _, c := range []struct {
		generic bool
		stood   time.Duration
		want    adapters.State
	}{{false, 5 * time.Second, adapters.Starting}, {false, time.Minute, adapters.Dialog}, {true, 0, adapters.Dialog}} {
		if got := s.doubt(guess, c.generic, noon.Add(c.stood)); got.State != c.want {
			t.Errorf("%+v: got %s", c, got.State)
		}
	}
}

func TestCrashBackOff(t *testing.T) {
	var r record
	for i, c := range []struct {
		at, ran, want time.Duration
		counted       int
	}{
		{0, 0, 0, 1},
		{time.Second, time.Second, 125 * time.Millisecond, 2},
		{2 * time.Second, time.Second, 375 * time.Millisecond, 3},
		{time.Minute, time.Minute, 0, 4},
		{time.Hour, time.Hour, 0, 1},
	} {
		if got := r.crash(noon.Add(c.at), c.ran); got != c.want || len(r.crashes) != c.counted {
			t.Errorf("crash %d: back-off %v with %d counted, want %v with %d", i+1, got, len(r.crashes), c.want, c.counted)
		}
	}
}

func TestRepeatedLimitNamesNoNewTime(t *testing.T) {
	var s sight
	limited := func(message string, reset time.Time) time.Time {
		s.note(adapters.Reading{State: adapters.Busy}, noon, "", time.Minute)
		s.note(adapters.Reading{State: adapters.RateLimited, Detail: message, ResetAt: reset}, noon, "", time.Minute)
		return s.limit.until
	}
	three := noon.Add(3 * time.Hour)
	for _, c := range []struct {
		message     string
		reset, want time.Time
	}{
		{"resets 3pm", three, three},
		{"resets 3pm", three.Add(24 * time.Hour), three},
		{"overloaded", time.Time{}, noon.Add(time.Minute)},
	} {
		if got := limited(c.message, c.reset); !got.Equal(c.want) {
			t.Errorf("%q ends at %v, want %v", c.message, got, c.want)
		}
	}
}
