package adapters

import (
	"encoding/json"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/txtar"

	"swarmforge/internal/realcli"
)

var noon = time.Date(2027, time.January, 2, 12, 0, 0, 0, time.UTC)

// shot is a screen that TestCapture recorded.
type shot struct {
	Screen
	name, scene string
}

func shots(cli string) []shot {
	var all []shot
	for _, f := range must(txtar.ParseFile("testdata/" + cli + ".txtar")).Files {
		header, body, _ := strings.Cut(string(f.Data), "\n")
		s := shot{name: cli + " " + f.Name, scene: strings.Fields(f.Name)[0]}
		must(0, json.Unmarshal([]byte(header), &s.Screen))
		s.Text = body
		all = append(all, s)
	}
	return all
}

func TestReadRealScreens(t *testing.T) {
	// Draft is exact, and Detail a part.
	want := map[string]Reading{
		"fresh": {State: Idle}, "talk": {State: Idle}, "long": {State: Idle}, "interrupted": {State: Idle},
		"typed":                 {State: Drafting, Draft: shortDraft},
		"typed-cursor-at-start": {State: Drafting, Draft: shortDraft},
		"wrapped":               {State: Drafting, Draft: longDraft},
		"lines":                 {State: Drafting, Draft: "first\n\nthird"},
		"opencode lines":        {State: Drafting, Draft: "[Pasted ~3 lines]"},
		"blank-first-line":      {State: Drafting, Draft: "second"},
		"blanks":                {State: Drafting}, "pasted": {State: Drafting}, "command-menu": {State: Drafting},
		"think": {State: Busy}, "tool": {State: Busy},
		"permission": {State: Dialog}, "question": {State: Dialog, Detail: "Which colour?"}, "trust": {State: Dialog},
		"limit":        {State: RateLimited, Detail: "limit"},
		"gemini limit": {State: Dialog, Detail: "resets at"},
		"retrying":     {State: Busy},
	}
	for _, cli := range realcli.CLIs() {
		a := throughJSON(must(Load(cli, "")))
		startup := ""
		for _, s := range shots(cli) {
			got := a.Read(s.Screen, noon)
			w, ok := want[cli+" "+s.scene]
			if !ok {
				w = want[s.scene]
			}
			if s.scene == "starting" {
				startup += string(got.State) + " "
				continue
			}
			if got.State != w.State || w.Draft != "" && got.Draft != w.Draft || w.State == Idle && got != w || w.State == Dialog && got.Detail == "" ||

				!strings.Contains(got.Detail, w.Detail) || got.ResetAt.IsZero() == (w.State == RateLimited) {
				t.Errorf("%s: got %+v, want %+v", s.name, got, w)
			}
		}
		if !Pattern(`^starting ((starting|unknown) )*(idle )*$`).matches(startup) {
			t.Errorf("%s starts as: %s", cli, startup)
		}
	}
}

func throughJSON(a *Adapter) *Adapter {
	var b Adapter
	return must(&b, json.Unmarshal(must(json.Marshal(a)), &b))
}

// A dialog is never read as a prompt, not even by the wrong adapter or by none.
func TestDialogsAreNeverIdle(t *testing.T) {
	for _, cli := range realcli.CLIs() {
		for _, s := range shots(cli) {
			if s.scene != "permission" && s.scene != "question" && s.scene != "trust" {
				continue
			}
			if !ShowsQuestion(s.Screen) {
				t.Errorf("%s: ShowsQuestion is false", s.name)
			}
			for _, other := range Names() {
				if got := must(Load(other, "")).Read(s.Screen, noon); got.State == Idle || got.State == RateLimited {
					t.Errorf("%s: %s reads %+v", s.name, other, got)
				}
			}
		}
	}
}

func TestResetTime(t *testing.T) {
	for message, want := range map[string]string{
		"Please try again in 20 minutes.":                "2027-01-02 12:20:00",
		"Try again in 2 days 3 hours and 1 minute":       "2027-01-04 15:01:00",
		"Your quota will reset after 1h2m3s.":            "2027-01-02 13:02:03",
		"Try again in ~45 min.":                          "2027-01-02 12:45:00",
		"Please retry in 1.5s":                           "2027-01-02 12:00:01",
		"or try again at 1:11 PM.":                       "2027-01-02 13:11:00",
		"try again at 11:55 AM":                          "2027-01-02 11:55:00",
		"limit reached · resets 12am":                    "2027-01-03 00:00:00",
		"resets 17:30":                                   "2027-01-02 17:30:00",
		"You've hit your limit · resets 3pm (Asia/Baku)": "2027-01-03 11:00:00",
		"try again at Jan 5th, 2027 9:05 AM.":            "2027-01-05 09:05:00",
		"resets Feb 3 at 4pm":                            "2027-02-03 16:00:00",
		"try again in 999999999999 days":                 "0001-01-01 00:00:00",
		"Try again later. 429":                           "0001-01-01 00:00:00",
	} {
		if got := resetTime(message, noon).UTC().Format(time.DateTime); got != want {
			t.Errorf("%q: got %s, want %s", message, got, want)
		}
	}
}

func TestPlainText(t *testing.T) {
	s := Screen{Text: "\x1b[38;2;2;2;2ma\u00a0\x1b]8;;file:///m\x1b\\link\x1b]8;;\x1b\\\a  \n\n\x1b[2mb\x1b[0m\n\n"}
	if got := PlainText(s); got != "a link\n\nb" {
		t.Errorf("got %q", got)
	}
	if rows := parse(s.Text); rows[0][0].dim || !rows[2][0].dim {
		t.Errorf("a colour is taken for dim, or dim is missed: %v", rows)
	}
}

// FuzzRead has one adapter read a real screen with a patch on it. The patch is
// short, since the fuzzer shortens each find in time that grows with its square.
func FuzzRead(f *testing.F) {
	const longest = 40
	var all []*Adapter
	for _, name := range append(realcli.CLIs(), generic) {
		all = append(all, must(Load(name, "")))
	}
	screens := []Screen{{}}
	for _, cli := range realcli.CLIs() {
		for _, s := range shots(cli) {
			if s.Width == 50 {
				for reader := range all {
					f.Add(uint8(reader), uint8(len(screens)), uint16(0), uint16(0), "", s.CursorX, s.CursorY, uint8(s.Width))
				}
				screens = append(screens, s.Screen)
			}
		}
	}
	f.Fuzz(func(t *testing.T, reader, screen uint8, at, cut uint16, patch string, x, y int, width uint8) {
		if len(patch) > longest {
			return
		}
		a, s := all[int(reader)%len(all)], screens[int(screen)%len(screens)]
		from := len(s.Text) - int(at)%(len(s.Text)+1) // from the end, where the prompt is
		s.Text, s.Title = s.Text[:from]+patch+s.Text[min(from+int(cut), len(s.Text)):], patch+s.Title
		s.CursorX, s.CursorY, s.Width = x, y, int(width)

		r := a.Read(s, noon)
		shown := r.Draft + r.Detail
		if a.Generic() {
			shown = PlainText(s) + CursorLine(s)
			ShowsQuestion(s)
		}
		if (r.State == Idle || r.State == RateLimited) && r.Draft != "" {
			t.Errorf("%s: %+v has a draft", a.Name, r)
		}
		if r.State == Idle && (y < 0 || y > strings.Count(s.Text, "\n")) {
			t.Errorf("%s is idle with its cursor off the screen", a.Name)
		}
		if !r.ResetAt.IsZero() && r.ResetAt.Before(noon.AddDate(0, -6, -1)) {
			t.Errorf("%s: the limit ends in the distant past: %+v", a.Name, r)
		}
		if strings.ContainsAny(shown, "\x1b\a\r") {
			t.Errorf("control characters in %q", shown)
		}
	})
}
