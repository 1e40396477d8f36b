package source

import (
	"cmp"
	"iter"
	"slices"
	"strings"
)

// maxSignature is the length in bytes past which a signature is cut.
const maxSignature = 240

// Summary is what a file offers and needs.
type Summary struct {
	Symbols []Symbol `json:"symbols,omitempty"`
	// Imports are sorted, and spelt as a Resolver takes them.
	Imports []string `json:"imports,omitempty"`
	// Complexity is cyclomatic: one more than the file's decisions.
	Complexity int `json:"complexity"`
}

// Symbol is an exported declaration.
type Symbol struct {
	Name      string `json:"name"` // a member is Owner.Name
	Kind      Kind   `json:"kind"`
	Line      int    `json:"line"`
	Signature string `json:"signature"` // one line, without body or value
}

// Kind is a sort of declaration, in terms that all languages share.
type Kind string

// The kinds of symbol.
const (
	Func   Kind = "func"
	Method Kind = "method"
	Type   Kind = "type"
	Const  Kind = "const"
	Var    Kind = "var"
	Module Kind = "module"
	Export Kind = "export" // a name that is declared elsewhere
)

// Outline summarises a file. Symbols and imports are found in Go, JS, TS,
// Python, Rust and Java; complexity in every known language.
func Outline(lang Lang, src string) Summary {
	if lang == "" {
		return Summary{}
	}
	o := outliner{Masked: Mask(lang, src), src: src, lines: lineCounter{src: src}}
	file := span{text: o.Code}
	switch lang {
	case Go:
		o.goFile(file)
	case JS, TS:
		o.jsFile(file)
	case Python:
		o.pythonFile(file)
	case Rust:
		o.rustItems(file, rustScope{})
	case Java:
		o.javaMembers(file, javaScope{})
	default:
	}
	slices.Sort(o.Imports)
	o.Imports = slices.Compact(o.Imports)
	o.Complexity = 1 + decisions(syntaxOf(lang), o.Code)
	return o.Summary
}

func decisions(s syntax, code string) int {
	n := 0
	for i := 0; i < len(code); i++ {
		switch c := code[i]; {
		case isWordByte(c):
			start := i
			for i+1 < len(code) && isWordByte(code[i+1]) {
				i++
			}
			if (start == 0 || code[start-1] != '.') && among(code[start:i+1], s.branches) {
				n++
			}
		case i == 0 || i+1 == len(code):
		case c == '?':
			if s.ternary && isSpace(code[i-1]) && isSpace(code[i+1]) {
				n++
			}
		case c == '&' || c == '|' || c == '=' || c == ';':
			if pair := code[i : i+2]; pair == "&&" || pair == "||" || among(pair, s.branches) {
				n++
			}
		}
	}
	return n
}

type outliner struct {
	Masked
	Summary
	src   string
	lines lineCounter
}

// add records a symbol whose signature is the source behind head.
func (o *outliner) add(kind Kind, owner, name string, head span) {
	if name != "" {
		o.Symbols = append(o.Symbols, Symbol{qualify(owner, name), kind, o.lines.at(head.at), o.signature(head)})
	}
}

func qualify(owner, name string) string {
	if owner == "" {
		return name
	}
	return owner + "." + name
}

func (o *outliner) signature(head span) string {
	at, end := head.at, head.at+min(len(head.text), maxLookaround)
	var b strings.Builder
	i, _ := slices.BinarySearchFunc(o.Comments, at, func(c Comment, at int) int { return cmp.Compare(c.Offset, at) })
	for ; i < len(o.Comments) && o.Comments[i].Offset < end; i++ {
		b.WriteString(o.src[at:o.Comments[i].Offset] + " ")
		at = min(o.Comments[i].Offset+len(o.Comments[i].Text), end)
	}
	b.WriteString(o.src[at:end])
	s := strings.Join(strings.Fields(b.String()), " ")
	s = strings.ReplaceAll(strings.ReplaceAll(strings.ReplaceAll(s, "( ", "("), ", )", ")"), " )", ")")
	if len(s) > maxSignature {
		s = s[:maxSignature] + "…"
	}
	return strings.ToValidUTF8(s, "")
}

// importString records the string whose opening quote is at the offset.
func (o *outliner) importString(at int) {
	if n := strings.IndexByte(o.Code[at+1:], o.Code[at]); n > 0 {
		o.Imports = append(o.Imports, o.src[at+1:at+1+n])
	}
}

// A span is a piece of masked code and its offset in the file.
type span struct {
	at   int
	text string
}

// tail returns the span of rest, which must be the end of s.
func (s span) tail(rest string) span { return span{s.at + len(s.text) - len(rest), rest} }

// before returns s up to a separator that no bracket encloses.
func (s span) before(sep string) span {
	s.text, _ = cutOutside(s.text, sep)
	return s
}

// block splits a statement that ends in brackets into what precedes them and
// what they hold. Without them it is all head.
func (s span) block(closer byte) (head, body span) {
	if s.text == "" || s.text[len(s.text)-1] != closer {
		return s, span{}
	}
	for i, depth := len(s.text)-1, 0; i >= 0; i-- {
		if depth += bracket(s.text[i]); depth == 0 {
			return span{s.at, s.text[:i]}, span{s.at + i + 1, s.text[i+1 : len(s.text)-1]}
		}
	}
	return s, span{}
}

// statements yields the outermost statements of s. One ends at a semicolon or
// after terminator, which is a line break or a closing brace. A line that
// starts with restart begins a new one even if brackets were left open.
func (s span) statements(terminator byte, restart string) iter.Seq[span] {
	return func(yield func(span) bool) {
		start, depth := 0, 0
		for i := 0; i <= len(s.text); i++ {
			if i < len(s.text) {
				c := s.text[i]
				depth = max(depth+bracket(c), 0)
				if c == '\n' && restart != "" && strings.HasPrefix(s.text[i+1:], restart) {
					depth = 0
				}
				if depth > 0 || c != ';' && c != terminator {
					continue
				}
			}
			end := min(i+1, len(s.text))
			text := trimLeft(s.text[start:end])
			next := span{s.at + end - len(text), trimRight(strings.TrimSuffix(text, ";"))}
			if start = end; next.text != "" && !yield(next) {
				return
			}
		}
	}
}
