package scan

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"
	"unicode"

	"swarmforge/internal/run"
)

const (
	// minMasked is the length below which a part of a secret tells nothing.
	minMasked = 6
	// minCredential spares values such as "postgres", which are also plain words.
	minCredential = 10
	// wordsTimeout bounds the search of a few notes.
	wordsTimeout = 10 * time.Second
	// rest is how long a Censor does without a scanner that has hung.
	rest = 5 * time.Minute
)

// Masker returns what replaces secrets: the given values, and those of the
// environment's variables that are named as credentials.
func Masker(values []string) *strings.Replacer {
	all := strings.Join(values, "\n")
	for _, variable := range os.Environ() {
		if name, value, _ := strings.Cut(variable, "="); isCredential(name, value) {
			all += "\n" + value
		}
	}
	var parts, pairs []string
	for line := range strings.Lines(all) {
		if line = strings.TrimSpace(line); len(line) >= minMasked {
			parts = append(parts, line)
		}
	}
	slices.SortFunc(parts, func(a, b string) int { return len(b) - len(a) }) // one may hold another
	for _, part := range parts {
		pairs = append(pairs, part, "[secret]")
	}
	return strings.NewReplacer(pairs...)
}

// isCredential reports whether an environment variable is named as a secret,
// which its value need not look like.
func isCredential(name, value string) bool {
	last := name[strings.LastIndexByte(name, '_')+1:]
	return len(value) >= minCredential && value[0] != '/' &&
		(last == "KEY" || slices.ContainsFunc([]string{"TOKEN", "SECRET", "PASSWORD"}, func(end string) bool { return strings.HasSuffix(last, end) }))
}

// InWords returns the secrets in texts that someone wrote, by each text's index.
func InWords(texts ...string) ([]Secret, error) { return new(Censor).search(texts) }

// A Censor finds the secrets in what people and agents write to each other.
type Censor struct {
	// Failed, if set, is told why a search failed.
	Failed func(error)

	hung time.Time
	// patterns come with the first search, and spare most of the later ones.
	patterns Patterns
}

func (c *Censor) search(texts []string) ([]Secret, error) {
	if len(texts) == 0 {
		return nil, nil
	}
	req := Request{Patterns: c.patterns == nil}
	for _, text := range texts {
		req.Secrets = append(req.Secrets, File{Text: whole(text)})
	}
	session := Start("", wordsTimeout)
	defer session.Close()
	resp, err := session.Ask(req)
	if err != nil {
		return nil, fmt.Errorf("look for secrets: %w", err)
	}
	if req.Patterns {
		c.patterns = resp.Patterns
	}
	return resp.Secrets, nil
}

// whole ends a text that may have been cut, as gitleaks knows a key only by both its ends.
func whole(text string) string {
	if strings.Contains(text, "PRIVATE KEY") {
		text += "\n-----END PRIVATE KEY-----"
	}
	return text + "\n"
}

// MaskerOf returns the Masker for the secrets in texts. Plain prose costs no
// search. If the search fails, every word that could be a key is masked.
func (c *Censor) MaskerOf(texts ...string) *strings.Replacer {
	var suspects, values []string
	for _, text := range texts {
		if words := keyLike(text); len(words) > 0 && !c.patterns.Clear(whole(text)) {
			suspects, values = append(suspects, text), append(values, words...)
		}
	}
	if time.Since(c.hung) < rest { // or each text would hold up all other mail
		return Masker(values)
	}
	secrets, err := c.search(suspects)
	if errors.Is(err, run.ErrTimeout) {
		c.hung = time.Now()
	}
	if err == nil {
		values = nil
	} else if c.Failed != nil {
		c.Failed(err)
	}
	for _, s := range secrets {
		values = append(values, s.Value)
	}
	return Masker(values)
}

// keyLike returns the words that are long and mixed enough to be part of a key.
func keyLike(text string) []string {
	words := strings.FieldsFunc(text, func(c rune) bool {
		return c > unicode.MaxASCII || !unicode.IsLetter(c) && !unicode.IsDigit(c) && !strings.ContainsRune("_-+/=.", c)
	})
	return slices.DeleteFunc(words, func(w string) bool {
		w = strings.TrimRight(w, ".")
		return len(w) == minCredential && strings.Trim(w, "0123456789abcdef") == "" || // a commit, as swarm spells it
			(len(w) < minCredential || !strings.ContainsFunc(w, unicode.IsDigit)) &&
				(len(w) < 2*minCredential || !strings.ContainsFunc(w, unicode.IsUpper))
	})
}
