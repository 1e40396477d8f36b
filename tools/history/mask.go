package history

import (
	"encoding/json"
	"strings"

	"swarmforge/handoff"
	"swarmforge/internal/text"
)

// searchSize is how many bytes of mail share one search for secrets.
const searchSize = 256 << 10

// maskedMail writes mail without the secrets in its words.
type maskedMail struct {
	lines    *json.Encoder // its writer keeps the first error
	maskerOf func(...string) *strings.Replacer
	pending  []Mail
	words    []string
	size     int
}

func (w *maskedMail) add(mail Mail) {
	words := mail.Text + string(mail.Bytes)
	w.size += len(words)
	if m, err := handoff.Parse(words); err == nil {
		words = m.Get(handoff.Summary) + "\n" + m.Remark()
	}
	if w.pending, w.words = append(w.pending, mail), append(w.words, words); w.size >= searchSize {
		w.flush()
	}
}

func (w *maskedMail) flush() {
	mask := w.maskerOf(w.words...)
	for _, mail := range w.pending {
		mail.Text, mail.Bytes = masked(mail.Text, mask), []byte(masked(string(mail.Bytes), mask))
		_ = w.lines.Encode(mailRecord{mail})
	}
	w.pending, w.words, w.size = nil, nil, 0
}

func masked(content string, mask *strings.Replacer) string {
	safe := mask.Replace(content)
	if safe == content {
		return content
	}
	// A note's summary may end in the first part of a secret.
	if m, err := handoff.Parse(safe); err == nil && m.Get(handoff.Summary) != "" {
		return string(m.Set(handoff.Summary, text.Cut(text.Line(m.Remark()), handoff.MaxLine)).Bytes())
	}
	return safe
}
