package memory

import (
	"cmp"
	"iter"
	"slices"
	"strconv"
	"strings"
	"time"
)

const (
	indent   = "  "
	fence    = "```"
	tagOpen  = "<!--"
	tagClose = "-->"
)

// markdown returns an entry as a list item that ends in a tag. Every line of the
// text is indented, so none can pass for another entry or for the tag.
func (e Entry) markdown() string {
	tag := []string{tagOpen, string(e.Kind)}
	field := func(key, value string) {
		if quoted := strconv.Quote(value); strings.ContainsAny(quoted, ` \>`) {
			tag = append(tag, key+"="+strings.ReplaceAll(quoted, ">", `\x3e`))
		} else if value != "" {
			tag = append(tag, key+"="+value)
		}
	}
	field("id", e.ID)
	if !e.Date.IsZero() {
		field("date", e.Date.Format(time.DateOnly))
	}
	field("role", e.Role)
	field("task", e.Task)
	for _, file := range e.Files {
		field("file", file)
	}
	item := e.body() + "\n" + strings.Join(append(tag, tagClose), " ")
	return "- " + strings.ReplaceAll(strings.ReplaceAll(item, "\n", "\n"+indent), "\n"+indent+"\n", "\n\n") + "\n"
}

// A block is the place of one entry in a file: a list item or a paragraph.
type block struct {
	start, end int
	heading    string // the nearest above it
}

func blocks(doc string) iter.Seq[block] {
	return func(yield func(block) bool) {
		var b block
		at, gap, tagged, fenced := 0, false, false, false
		for line := range strings.Lines(doc) {
			start, content := at, strings.TrimSpace(line)
			at += len(line)
			if content == "" {
				gap = true
				continue
			}
			_, item := cutBullet(line)
			heading, indented := isHeading(line), line[0] == ' ' || line[0] == '\t'
			fences := strings.HasPrefix(line, fence)
			continues := fenced || !item && !heading && (indented && !tagged || fences || !gap && !tagged || strings.HasPrefix(line, indent))
			if !continues || b.end == b.start {
				if b.end > b.start && !yield(b) {
					return
				}
				b.start = start
			}
			if heading && !fenced {
				b.heading, b.start = strings.Trim(content, "# "), at
			}
			if fences { // one that is never closed must not swallow the file
				fenced = !fenced && strings.Contains(doc[at-1:], "\n"+fence)
			}
			b.end, gap, tagged = at, false, strings.HasSuffix(content, tagClose)
		}
		if b.end > b.start {
			yield(b)
		}
	}
}

func isHeading(line string) bool {
	return line[0] == '#' && strings.HasPrefix(strings.TrimLeft(line, "#"), " ")
}

// cutBullet removes the mark that starts a list item.
func cutBullet(s string) (string, bool) {
	mark, rest := s, ""
	if i := strings.IndexAny(s, " \t"); i > 0 {
		mark, rest = s[:i], s[i+1:]
	}
	switch number := strings.TrimLeft(mark, "0123456789"); {
	case mark == "-" || mark == "*" || mark == "+" || mark == "•", number != mark && (number == "." || number == ")"):
		return rest, true
	}
	return s, false
}

// parse reads the entry in a block. Its text is empty if the block holds none.
func parse(item string, kind Kind) Entry {
	item, _ = cutBullet(strings.TrimSpace(item))
	var e Entry
	if i := strings.LastIndex(item, tagOpen+" "); i >= 0 && strings.HasSuffix(item, tagClose) {
		// A quoted value may hold the opener too, so a tag on its own line wins.
		if line := strings.LastIndexByte(item, '\n') + 1; strings.HasPrefix(strings.TrimSpace(item[line:]), tagOpen) {
			i = line
		}
		e.readTag(strings.TrimSuffix(strings.TrimPrefix(strings.TrimSpace(item[i:]), tagOpen), tagClose))
		item = item[:i]
	}
	e.Text = trimLines(strings.ReplaceAll(item, "\n"+indent, "\n"))
	if e.Kind == "" || e.Kind == Answer {
		e.splitQuestion()
	}
	e.Kind = cmp.Or(e.Kind, kind)
	if e.ID == "" {
		e.ID = e.fingerprint()
	}
	return e
}

// readTag takes the fields it knows from a tag, and passes over the rest.
func (e *Entry) readTag(tag string) {
	for tag = strings.TrimSpace(tag); tag != ""; tag = strings.TrimSpace(tag) {
		word, rest, _ := strings.Cut(tag, " ")
		key, value, isField := strings.Cut(word, "=")
		if isField && strings.HasPrefix(value, `"`) {
			if quoted, err := strconv.QuotedPrefix(tag[len(key)+1:]); err == nil {
				value, _ = strconv.Unquote(quoted)
				rest = tag[len(key)+1+len(quoted):]
			}
		}
		switch tag, key = rest, strings.ToLower(key); key {
		case "id":
			e.ID = strings.ReplaceAll(value, "\x00", "")
		case "date":
			e.Date, _ = time.Parse(time.DateOnly, value)
		case "role":
			e.Role = value
		case "file":
			e.Files = append(e.Files, value)
		default:
			if key == "task" && isField {
				e.Task = value
			} else if slices.Contains(Kinds(), Kind(key)) {
				e.Kind = Kind(key)
			}
		}
	}
}

// kindUnder returns the kind of the untagged entries under a heading, and what
// the heading says of their subject.
func kindUnder(heading string) (kind Kind, subject string) {
	for _, kind := range []Kind{Decision, Lesson, Finding, Note} {
		if strings.HasPrefix(strings.ToLower(heading), string(kind)) {
			_, subject, _ = strings.Cut(heading, " ")
			return kind, subject
		}
	}
	return Note, heading
}
