package tomlfile

import "strings"

// maxDepth bounds nesting, because the library's time and memory grow with its
// square: 100 KB of "a.a.a." would take gigabytes.
const maxDepth = 32

// tooDeep returns the line on which nesting passes maxDepth, or 0.
func tooDeep(src string) int {
	line, depth := 1, 0
	open := []int{0} // the depth just inside each bracket that is open
	for token := range tokens(src) {
		switch token {
		case ".":
			depth++
		case "{", "[":
			depth++
			open = append(open, depth)
		case "}", "]":
			open = open[:max(1, len(open)-1)]
		case ",", "\n":
			depth = open[len(open)-1]
		}
		if depth > maxDepth {
			return line
		}
		line += strings.Count(token, "\n")
	}
	return 0
}
