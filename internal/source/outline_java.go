package source

import "strings"

const javaModifiers = "public protected private static final abstract default sealed strictfp synchronized native transient volatile"

// A javaScope is the type whose members are being read.
type javaScope struct {
	owner    string
	implicit bool // its members are public unless marked private
	nesting  int
}

func (o *outliner) javaMembers(block span, in javaScope) {
	if in.nesting++; in.nesting > maxNesting {
		return
	}
	for s := range block.statements('}', "") {
		s = s.tail(dropAnnotations(s.text))
		rest := dropWords(s.text, javaModifiers)
		modifiers := s.text[:len(s.text)-len(rest)]
		if word, name := cutWord(rest); word == "import" {
			o.Imports = append(o.Imports, dropWords(name, "static"))
		} else if strings.Contains(modifiers, "public") || in.implicit && !strings.Contains(modifiers, "private") {
			o.javaMember(s, dropAnnotations(strings.TrimPrefix(rest, "non-sealed")), in)
		}
	}
}

func (o *outliner) javaMember(s span, rest string, in javaScope) {
	head, body := s.block('}')
	keyword, rest := cutWord(strings.TrimPrefix(dropWords(rest, javaModifiers), "@"))
	if name, _ := cutWord(rest); among(keyword, "class interface enum record") && name != "" {
		o.add(Type, in.owner, name, head)
		o.javaMembers(body, javaScope{qualify(in.owner, name), keyword == "interface", in.nesting})
		return
	}
	head = head.before("=")
	kind, named := Var, head.before("(")
	if named != head {
		kind = Method
	} else if in.implicit || strings.Contains(head.text, "final ") {
		kind = Const
	}
	o.add(kind, in.owner, lastWord(trimRight(named.text)), head)
}

func dropAnnotations(s string) string {
	for s = trimLeft(s); strings.HasPrefix(s, "@") && !strings.HasPrefix(s, "@interface"); s = dropGroup(s, '(') {
		for _, s = cutWord(s[1:]); strings.HasPrefix(s, "."); {
			_, s = cutWord(s[1:])
		}
	}
	return s
}
