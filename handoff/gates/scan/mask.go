package scan

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"time"
	"unicode"
)

const (
	// minMasked is the length below which a part of a secret tells nothing.
	minMasked = 6
	// minCredential spares values such as "postgres", which are also plain words.
	minCredential = 10
	// wordsTimeout bounds the search of a few notes.
	wordsTimeout = 10 * time.Second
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
func InWords(texts ...string) ([]Secret, error) {
	if len(texts) == 0 {
		return nil, nil
	}
	var req Request
	for _, text := range texts {
		// A text may have been cut, and gitleaks knows a key only by both its ends.
		if strings.Contains(text, "PRIVATE KEY") {
			text += "\n-----END PRIVATE KEY-----"
		}
		req.Secrets = append(req.Secrets, File{Text: text + "\n"})
	}
	resp, err := Start("", wordsTimeout).Ask(req)
	if err != nil {
		return nil, fmt.Errorf("look for secrets: %w", err)
	}
	return resp.Secrets, nil
}

// MaskerOf returns the Masker for the secrets in texts. Plain prose costs no
// search. If the search fails, every word that could be a key is masked.
func MaskerOf(texts ...string) *strings.Replacer {
	var suspects, values []string
	for _, text := range texts {
		if words := keyLike(text); len(words) > 0 {
			suspects, values = append(suspects, text), append(values, words...)
		}
	}
	if secrets, err := InWords(suspects...); err == nil {
		values = nil
		for _, s := range secrets {
			values = append(values, s.Value)
		}
	}
	return Masker(values)
}

// keyLike returns the words that are long and mixed enough to be part of a key.
func keyLike(text string) []string {
	words := strings.FieldsFunc(text, func(c rune) bool {
		return c > unicode.MaxASCII || !unicode.IsLetter(c) && !unicode.IsDigit(c) && !strings.ContainsRune("_-+/=.", c)
	})
	return slices.DeleteFunc(words, func(w string) bool {
		return (len(w) < minCredential || !strings.ContainsFunc(w, unicode.IsDigit)) &&
			(len(w) < 2*minCredential || !strings.ContainsFunc(w, unicode.IsUpper))
	})
}
