package source

import "strings"

func isWordByte(c byte) bool {
	return c|0x20 >= 'a' && c|0x20 <= 'z' || isDigit(c) || c == '_' || c == '$' || c >= 0x80
}

func isDigit(c byte) bool { return c >= '0' && c <= '9' }
func isSpace(c byte) bool { return c == ' ' || c == '\t' || c == '\n' || c == '\r' }

// cutWord splits s after its first identifier, and drops the space around it.
// The word is empty if s starts with anything else.
func cutWord(s string) (word, rest string) {
	s = trimLeft(s)
	n := 0
	for n < len(s) && isWordByte(s[n]) {
		n++
	}
	return s[:n], trimLeft(s[n:])
}

// lastWord returns the identifier that s ends in, or "".
func lastWord(s string) string {
	n := len(s)
	for n > 0 && isWordByte(s[n-1]) {
		n--
	}
	return s[n:]
}

// dropWords removes from the start of s any run of the words in list.
func dropWords(s, list string) string {
	for {
		word, rest := cutWord(s)
		if !among(word, list) {
			return trimLeft(s)
		}
		s = rest
	}
}

// among reports whether word is in a list that spaces separate.
func among(word, list string) bool {
	for list != "" {
		var item string
		if item, list, _ = strings.Cut(list, " "); item == word {
			return true
		}
	}
	return false
}

func trimLeft(s string) string  { return strings.TrimLeft(s, " \t\r\n") }
func trimRight(s string) string { return strings.TrimRight(s, " \t\r\n") }

func firstLine(s string) string {
	line, _, _ := strings.Cut(s, "\n")
	return line
}

// closerOf returns the bracket that closes c. Anything else closes itself.
func closerOf(c byte) byte {
	if i := strings.IndexByte("([{<", c); i >= 0 {
		return ")]}>"[i]
	}
	return c
}

// cutGroup splits s, which starts with a bracket, at the one that matches it.
func cutGroup(s string) (inside, rest string) {
	opener, closer, depth := s[0], closerOf(s[0]), 0
	for i := range len(s) {
		if s[i] == opener {
			depth++
		} else if s[i] == closer && (closer != '>' || s[i-1] != '-') {
			if depth--; depth == 0 {
				return s[1:i], trimLeft(s[i+1:])
			}
		}
	}
	return s[1:], ""
}

// dropGroup removes a leading group that starts with opener.
func dropGroup(s string, opener byte) string {
	if s != "" && s[0] == opener {
		_, s = cutGroup(s)
	}
	return s
}

// cutOutside is strings.Cut for a separator that no bracket encloses.
func cutOutside(s, sep string) (before, after string) {
	depth := 0
	for i := range len(s) {
		if depth == 0 && strings.HasPrefix(s[i:], sep) {
			return s[:i], s[i+len(sep):]
		}
		depth = max(depth+bracket(s[i]), 0)
	}
	return s, ""
}

// items splits a list at the commas that no bracket encloses.
func items(list string) []string {
	var all []string
	for list != "" {
		var item string
		item, list = cutOutside(list, ",")
		if item = trimRight(trimLeft(item)); item != "" {
			all = append(all, item)
		}
	}
	return all
}

// bracket returns how c changes the depth of nesting.
func bracket(c byte) int {
	switch c {
	case '(', '[', '{':
		return 1
	case ')', ']', '}':
		return -1
	}
	return 0
}
