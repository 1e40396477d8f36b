package dashboard

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode"
	"unicode/utf8"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"
	"pgregory.net/rapid"

	"swarmforge/handoff"
	"swarmforge/handoff/ledger"
	"swarmforge/handoff/post"
	"swarmforge/tools/plan"
	"swarmforge/tools/status"
)

const trick = "界\x1b]0;title\a\x1b[2J\u009b\u202e\r\nand a long tail that no column is wide enough for"

var colours = regexp.MustCompile(`\x1b\[[0-9;:]*m`)

func isPlain(line string) bool {
	line = colours.ReplaceAllString(line, "")
	return !strings.ContainsFunc(line, func(r rune) bool { return unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) })
}

func crowded(attention, roles, tasks int) *snapshot {
	s := &snapshot{Status: &status.Status{}, team: &handoff.Team{}, questions: []ledger.Question{{Role: "role0", Text: trick, Default: trick}}}
	for i := range attention {
		s.Attention = append(s.Attention, ledger.Attention{Key: fmt.Sprint(i), Role: "role0", Text: trick + trick, Command: trick})
	}
	for i := range roles {
		name := fmt.Sprint("role", i)
		s.Roles = append(s.Roles, status.Role{Name: name, Agent: trick, Detail: trick, Tasks: []string{trick}})
		s.team.Members = append(s.team.Members, &handoff.Member{Name: name, Base: name})
	}
	s.plans = []plan.View{{Name: trick, Goal: trick, Tasks: []plan.Item{{ID: trick, Change: trick}}}}[:tasks%2]
	for i := range tasks {
		s.Tasks = append(s.Tasks, status.Task{Name: fmt.Sprint(i, trick), Role: "role0", Stage: status.Held})
	}
	return s
}

func TestEveryScreenFitsAndIsPlain(t *testing.T) {
	swarm := rapid.Custom(func(t *rapid.T) *snapshot {
		return crowded(rapid.IntRange(0, 30).Draw(t, "attention"), rapid.IntRange(1, 64).Draw(t, "roles"), rapid.IntRange(0, 30).Draw(t, "tasks"))
	})
	others := []tea.Msg{tea.PasteMsg{Content: trick}, outcome{text: trick}, picture{"role0", coloured(trick)}}
	for _, code := range []rune{tea.KeyUp, tea.KeyDown, tea.KeyPgDown, tea.KeyEnd, tea.KeyTab, tea.KeyEscape, tea.KeyLeft, tea.KeyBackspace, 's', 'x', 'r', 'R'} {
		others = append(others, tea.KeyPressMsg{Code: code})
	}
	rapid.Check(t, func(t *rapid.T) {
		m := newModel(swarm.Draw(t, "swarm"), Options{Now: time.Now}, func(string) {})
		m.Update(tea.WindowSizeMsg{Width: rapid.IntRange(1, 200).Draw(t, "width"), Height: rapid.IntRange(1, 50).Draw(t, "height")})
		for i, msg := range rapid.SliceOfN(rapid.SampledFrom(others), 1, 6).Draw(t, "messages") {
			if m.Update(msg); i == 3 {
				m.Update(swarm.Draw(t, "next"))
			}
			screen := m.View().Content
			lines := strings.Split(screen, "\n")
			if len(lines) != m.height || slices.ContainsFunc(lines, func(l string) bool { return ansi.StringWidth(l) > m.width || !isPlain(l) }) {
				t.Fatalf("%q", lines)
			}
			if m.width >= 80 && m.height >= 24 && m.dialog == nil && !strings.Contains(screen, reverse.on("›")[:len("\x1b[7m›")]) {
				t.Fatalf("the cursor is out of sight:\n%s", screen)
			}
		}
	})
}

func TestColouredKeepsOnlyColour(t *testing.T) {
	got := coloured("\x1b[31mred\nstill\x1b[0m \x1b]8;;http://example.com\x1b\\link\x1b]8;;\x1b\\\x1b[>4;2m\n  \n\n")
	want := []string{"\x1b[31mred\x1b[m", "\x1b[31mstill\x1b[0m link\x1b[m"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func FuzzColoured(f *testing.F) {
	f.Add(trick)
	f.Add("\x1b[38;2;1;2;3ma\u0301\t\x0e\x1bP+q\xff\n\x1b[")
	f.Fuzz(func(t *testing.T, screen string) {
		for _, line := range coloured(screen) {
			if !isPlain(line) || !utf8.ValidString(line) || !strings.HasSuffix(line, ansi.ResetStyle) {
				t.Errorf("%q would disturb the terminal, or the next line", line)
			}
		}
	})
}

func TestAlong(t *testing.T) {
	team := crowded(0, 4, 0).team
	for width, want := range map[int]string{40: "role0 › [role1] › role2 › role3", 20: "●─[role1]─○─○", 10: "2/4 role1"} {
		if got := ansi.Strip(along(team, status.Task{Role: "role1"}, "", width)); got != want {
			t.Errorf("in %d columns: got %s, want %s", width, got, want)
		}
	}
}

func TestWhatNeedsNoApprovalDoesNotHideWhatDoes(t *testing.T) {
	s := crowded(0, 1, 0)
	s.Tasks = []status.Task{{Name: "lands-after-another", Stage: status.Held, Hold: post.HoldCarried}}
	s.plans = []plan.View{{Name: "old", Stage: plan.Finished}, {Name: "new", Stage: plan.Unapproved}}
	s.Attention = []ledger.Attention{{Key: "1", Task: "old"}, {Key: "2", Task: "new"}}
	m := newModel(s, Options{Now: time.Now}, func(string) {})
	if m.press("x"); m.dialog == nil || m.dialog.question != "Reject new because:" {
		t.Errorf("x opens %+v", m.dialog)
	}
}
