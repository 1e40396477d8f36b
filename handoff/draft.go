package handoff

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"swarmforge/internal/text"
)

// Limits on what a sender writes.
const (
	MaxDraft = 64 << 10 // bytes of a draft
	MaxNote  = 64 << 10 // bytes of a note or a reason given on the command line
	MaxLine  = 80       // characters of a task's name or of a draft's message
)

// DraftForm shows the two kinds of draft.
const DraftForm = `The form is one of:
  type: git_handoff             type: note
  to: ROLE[,ROLE]               to: ROLE[,ROLE]
  task: NAME                    message: ONE LINE
  commit: HASH (default HEAD)   priority: 00-99 (default 50)
  priority: 00-99 (default 50)`

var (
	draftKeys    = []string{Type, To, Priority, Task, Commit, Summary}
	reservedKeys = []string{ID, From, Role, Recipient, CreatedAt, EnqueuedAt, DequeuedAt, CompletedAt}
)

// Draft is what an agent gives swarm_handoff.sh.
type Draft struct {
	Type, Priority, Task, Commit, Message string
	To                                    []string
}

// ParseDraft reads a draft, and returns every problem that its text shows.
func ParseDraft(content string) (Draft, []string) {
	var problems []string
	values, lines := map[string]string{}, map[string]int{}
	problem := func(line int, format string, args ...any) {
		problems = append(problems, fmt.Sprintf("line %d: ", line)+fmt.Sprintf(format, args...))
	}
	for i, line := range strings.Split(content, "\n") {
		switch key, value, ok := cutHeader(line); {
		case strings.TrimSpace(line) == "":
		case !ok:
			problem(i+1, "%.40q is not a `key: value` line, and a draft has no body", line)
		case slices.Contains(reservedKeys, key):
			problem(i+1, "Header '%s' is reserved; remove it", key)
		case !slices.Contains(draftKeys, key):
			problem(i+1, "Unknown header %.40q%s", key, text.Suggest(key, draftKeys))
		case lines[key] != 0 && values[key] != value:
			problem(i+1, "Header '%s' was given on line %d already; keep one", key, lines[key])
		default:
			values[key], lines[key] = value, i+1
		}
	}

	d := Draft{
		Type: strings.NewReplacer("-", "_", " ", "_").Replace(strings.ToLower(values[Type])),
		To:   SplitList(values[To]), Task: values[Task], Commit: values[Commit], Message: values[Summary],
	}
	values[To] = strings.Join(d.To, ",")
	required := []string{Type, To}
	switch d.Type {
	case GitHandoff:
		required = append(required, Task)
	case Note:
		required = append(required, Summary)
		if d.Commit != "" {
			problem(lines[Commit], "a note carries no commit; use type: %s, or remove the line", GitHandoff)
		}
	case "":
	default:
		problem(lines[Type], "Header 'type' is %.40q; write %s or %s", values[Type], GitHandoff, Note)
	}
	for _, key := range required {
		if values[key] == "" {
			problems = append(problems, fmt.Sprintf("Missing required header '%s'", key))
		}
	}
	var err error
	if d.Priority, err = ParsePriority(values[Priority]); err != nil {
		problem(lines[Priority], "%v", err)
	}
	if err := CheckTaskName(d.Task); err != nil {
		problem(lines[Task], "%v", err)
	}
	if n := utf8.RuneCountInString(d.Message); n > MaxLine {
		problem(lines[Summary], "the message has %d characters; shorten it to %d", n, MaxLine)
	}
	return d, problems
}

// ParsePriority returns the two digits that s means; "" means Normal.
func ParsePriority(s string) (string, error) {
	if s == "" {
		return Normal, nil
	}
	n, err := strconv.ParseUint(s, 10, 8)
	if err != nil || n > 99 {
		return "", fmt.Errorf("the priority is %.20q; write 00 (first) to 99 (last)", s)
	}
	return fmt.Sprintf("%02d", n), nil
}

// CheckTaskName refuses a name that cannot stand in a header.
func CheckTaskName(name string) error {
	if n := utf8.RuneCountInString(name); n > MaxLine {
		return fmt.Errorf("the task's name has %d characters; shorten it to %d", n, MaxLine)
	}
	if strings.ContainsFunc(name, unicode.IsControl) {
		return fmt.Errorf("the task's name %q has control characters; remove them", name)
	}
	return nil
}
