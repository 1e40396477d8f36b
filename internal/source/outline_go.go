package source

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

func (o *outliner) goFile(file span) {
	for s := range file.statements('\n', "func ") {
		keyword, rest := cutWord(s.text)
		switch {
		case keyword == "func":
			o.goFunc(s, rest)
		case !among(keyword, "import type const var"):
		case strings.HasPrefix(rest, "("):
			_, group := s.block(')')
			for spec := range group.statements('\n', "") {
				o.goSpec(keyword, spec)
			}
		default:
			o.goSpec(keyword, s.tail(rest))
		}
	}
}

func (o *outliner) goFunc(s span, rest string) {
	kind, owner := Func, ""
	if strings.HasPrefix(rest, "(") {
		owner, rest = cutGroup(rest)
		owner, _, _ = strings.Cut(owner, "[")
		if kind, owner = Method, lastWord(trimRight(owner)); !goExported(owner) {
			return
		}
	}
	if name, _ := cutWord(rest); goExported(name) {
		head, _ := s.block('}')
		o.add(kind, owner, name, head)
	}
}

func (o *outliner) goSpec(keyword string, spec span) {
	if keyword == "import" {
		if i := strings.IndexAny(spec.text, "\"`"); i >= 0 {
			o.importString(spec.at + i)
		}
		return
	}
	head := spec.before("=")
	if keyword == "type" {
		head, _ = spec.block('}')
	}
	for rest, more := head.text, true; more; rest, more = strings.CutPrefix(rest, ",") {
		var name string
		if name, rest = cutWord(rest); goExported(name) {
			o.add(Kind(keyword), "", name, head)
			added := &o.Symbols[len(o.Symbols)-1]
			added.Signature = keyword + " " + added.Signature
		}
	}
}

func goExported(name string) bool {
	r, _ := utf8.DecodeRuneInString(name)
	return unicode.IsUpper(r)
}
