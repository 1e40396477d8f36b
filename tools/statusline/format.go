package statusline

import (
	"fmt"
	"strings"
	"sync"
	"unicode/utf8"

	"swarmforge/handoff/ledger"
	"swarmforge/internal/project"
	"swarmforge/internal/text"
	"swarmforge/internal/tmux"
	"swarmforge/tools/status"
)

const (
	// optionOldest holds the text of the oldest attention. tmux does not expand
	// an option's value again, so no format or command in it takes effect.
	optionOldest = "@swarm_oldest"
	oldestWidth  = 48
	// widest is more columns than a terminal is expected to have.
	widest = 400

	plain = "#[default]"
	alarm = "#[fg=colour231 bg=colour160 bold]"
	// windows lists those of the session once the person has opened a second.
	windows     = "#{?" + manyWindows + ",#{W: #I:#W, #[bold]#I:#W*#[nobold]} ,}"
	manyWindows = "#{e|>:#{session_windows},1}"
	// windowsWidth is the room that two windows take.
	windowsWidth = 36
)

// The line brings its own background, so these can be read under any theme.
var colours = map[status.Activity]string{
	status.Working: "#[fg=colour114]",
	status.Waiting: "#[fg=colour250]",
	status.Blocked: "#[fg=colour203 bold]",
	status.Stopped: "#[fg=colour243]",
}

// picture is all that the line shows.
type picture struct {
	roles     []status.Role
	attention []ledger.Attention
	paused    bool
	keys      keys
}

// piece is a tmux format, and the most columns that it takes.
type piece struct {
	format string
	width  int
}

func styled(style, s string) piece {
	return piece{style + quote(s) + plain, utf8.RuneCountInString(s)}
}

func join(pieces ...piece) (all piece) {
	var format strings.Builder
	for _, p := range pieces {
		format.WriteString(p.format)
		all.width += p.width
	}
	all.format = format.String()
	return all
}

// quote protects a name of ours or of the conf's inside a conditional.
func quote(s string) string { return quoter().Replace(s) }

var quoter = sync.OnceValue(func() *strings.Replacer {
	return strings.NewReplacer("#", "####", ",", "#,", "}", "#}", "%", "%%")
})

// within is a format that gives then in a role's session, and otherwise elsewhere.
func within(role, then, otherwise string) string {
	return "#{?#{==:#{session_name}," + quote(project.Session(role)) + "}," + then + "," + otherwise + "}"
}

// commands set a line that serves every session and every terminal: tmux picks
// the fullest form that fits.
func (p picture) commands() []tmux.Command {
	var alert, oldest piece
	var said string
	if n := len(p.attention); n > 0 {
		said = text.Cut(text.Line(p.attention[0].String()), oldestWidth) + " "
		alert = styled(alarm, fmt.Sprintf(" ! %d for you ", n))
		oldest = piece{alarm + "#[nobold]#{" + optionOldest + "}" + plain, utf8.RuneCountInString(said)}
	}
	if p.paused {
		alert = join(styled("#[reverse]", " paused "), alert)
	}
	named, marks, counts := p.named(), p.marks(), p.counts()
	all, some, few := p.keys.hint(toDashboard, toNext, toShell), p.keys.hint(toDashboard, toShell), p.keys.hint(toDashboard)

	format := ""
	for _, form := range [][2]piece{ // from the barest to the fullest
		{counts, alert},
		{counts, join(alert, few)},
		{marks, join(alert, few)},
		{named, join(alert, few)},
		{named, join(alert, some)},
		{named, join(alert, all)},
		{named, join(alert, oldest, all)},
	} {
		line := join(form[0], piece{"#[align=right]" + windows, 1}, form[1])
		if format == "" {
			format = line.format
		} else if line.width <= widest {
			need := fmt.Sprintf("#{?%s,%d,%d}", manyWindows, line.width+windowsWidth, line.width)
			format = fmt.Sprintf("#{?#{e|>=:#{client_width},%s},%s,%s}", need, line.format, format)
		}
	}
	const ground = "#[fill=colour235 bg=colour235 fg=colour250 push-default]"
	return []tmux.Command{set(optionOldest, tmux.Literal(said)), set("status-format[0]", ground+format)}
}

// named shows each role with its name.
func (p picture) named() piece {
	var all []piece
	for _, r := range p.roles {
		all = append(all, styled(colours[r.Activity]+within(r.Name, "#[reverse]", ""), " "+r.Activity.Mark()+" "+r.Name+" "))
	}
	return join(all...)
}

// here names the role whose session it is.
func (p picture) here() piece {
	longest := 0
	for _, r := range p.roles {
		longest = max(longest, len(r.Name))
	}
	return piece{"#[reverse] #{s/^" + project.Session("") + "//:session_name} " + plain + " ", longest + 3}
}

// marks shows each role as one character.
func (p picture) marks() piece {
	all := []piece{p.here()}
	for _, r := range p.roles {
		all = append(all, styled(colours[r.Activity], r.Activity.Mark()))
	}
	return join(all...)
}

// counts shows how many roles have each activity.
func (p picture) counts() piece {
	all := p.here()
	for _, a := range status.Activities {
		if n := a.Count(p.roles); n > 0 {
			all = join(all, styled(colours[a], fmt.Sprintf("%s %d  ", a.Mark(), n)))
		}
	}
	return all
}
