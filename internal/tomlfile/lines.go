package tomlfile

import (
	"strconv"
	"strings"
)

func lineKey(key Key) string { return strings.ToLower(strings.Join(key, "\x00")) }

// keyLines maps each key of a sound document to the line that first names it.
// The library keeps one position for a key in all the tables of an array, so it
// cannot tell the third task's from the last's.
func keyLines(src string) map[string]int {
	lines := map[string]int{}
	elements := map[string]int{} // tables so far in each array
	var table Key
	for _, s := range statements(src) {
		key := table
		if s.brackets > 0 {
			key = nil
		}
		mark := func(part string) {
			key = child(key, part)
			if id := lineKey(key); lines[id] == 0 {
				lines[id] = s.line
			}
		}
		for i, part := range s.key {
			mark(part)
			if s.brackets == 2 && i == len(s.key)-1 {
				elements[lineKey(key)]++
			}
			if n := elements[lineKey(key)]; n > 0 {
				mark(strconv.Itoa(n - 1))
			}
		}
		if s.brackets > 0 {
			table = key
		}
	}
	return lines
}

// statement is a key with its value, a [table] or an [[array]] header.
type statement struct {
	line     int
	brackets int
	key      Key
}

func statements(src string) []statement {
	var all []statement
	var s statement
	line, depth, inValue := 1, 0, false
	for token := range tokens(src + "\n") {
		switch c := token[0]; {
		case c == '\n' && depth == 0:
			all = append(all, s)
			s, inValue = statement{}, false
		case c == '[' || c == '{':
			if depth++; !inValue {
				s.brackets++
			}
		case c == ']' || c == '}':
			depth--
		case c == '=':
			inValue = true
		case !inValue && c != '.' && c != '#':
			s.line, s.key = line, append(s.key, strings.Trim(token, `"'`))
		}
		line += strings.Count(token, "\n")
	}
	return all
}
