package source

import "strings"

// A rustScope is the mod, impl or trait whose items are being read.
type rustScope struct {
	owner   string
	methods bool // its functions are methods
	trait   bool // its items need no pub
	nesting int
}

func (o *outliner) rustItems(block span, in rustScope) {
	if in.nesting++; in.nesting > maxNesting {
		return
	}
	for s := range block.statements('}', "") {
		for strings.HasPrefix(s.text, "#") {
			s = s.tail(dropGroup(strings.TrimLeft(s.text, "#!"), '['))
		}
		o.rustItem(s, in)
	}
}

func (o *outliner) rustItem(s span, in rustScope) {
	rest := dropWords(s.text, "pub")
	public := in.trait || rest != s.text && !strings.HasPrefix(rest, "(")
	keyword, rest := cutWord(strings.TrimLeft(dropWords(dropGroup(rest, '('), "default async unsafe extern"), `" `))
	if next, after := cutWord(dropWords(rest, "async unsafe")); keyword == "const" && next == "fn" {
		keyword, rest = next, after
	}
	name, _ := cutWord(dropWords(rest, "mut"))
	head, body := s.block('}')
	switch {
	case keyword == "use":
		o.rustUse("", rest, 0)
	case keyword == "mod" && head == s:
		o.Imports = append(o.Imports, "self::"+name)
	case keyword == "impl":
		o.rustItems(body, rustScope{owner: rustImplType(rest), methods: true, nesting: in.nesting})
	}
	if !public {
		return
	}
	switch keyword {
	case "fn":
		kind := Func
		if in.methods {
			kind = Method
		}
		o.add(kind, in.owner, name, head)
	case "struct", "enum", "union", "type":
		o.add(Type, in.owner, name, head)
	case "const":
		o.add(Const, in.owner, name, s.before("="))
	case "static":
		o.add(Var, in.owner, name, s.before("="))
	case "trait":
		o.add(Type, in.owner, name, head)
		o.rustItems(body, rustScope{owner: name, methods: true, trait: true, nesting: in.nesting})
	case "mod":
		o.add(Module, in.owner, name, head)
		o.rustItems(body, rustScope{owner: qualify(in.owner, name), nesting: in.nesting})
	}
}

// rustImplType returns the name of the type in what follows impl.
func rustImplType(s string) string {
	for s = dropGroup(s, '<'); ; {
		name, rest := cutWord(s)
		var qualified bool
		if s, qualified = strings.CutPrefix(rest, "::"); !qualified {
			return name
		}
	}
}

// rustUse records each path in a tree such as a::{b, c::d as e}.
func (o *outliner) rustUse(prefix, tree string, nesting int) {
	stem, _, branches := strings.Cut(tree, "{")
	if !branches {
		stem, _, _ = strings.Cut(stem, " as ")
		o.Imports = append(o.Imports, strings.TrimSuffix(prefix+stem, "::self"))
	} else if nesting < maxNesting {
		list, _ := cutGroup(tree[len(stem):])
		for _, item := range items(list) {
			o.rustUse(prefix+stem, item, nesting+1)
		}
	}
}
