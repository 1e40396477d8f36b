package source

import (
	"cmp"
	"strings"
)

func (o *outliner) jsFile(file span) {
	o.jsImports()
	for s := range file.statements('\n', "export ") {
		if word, rest := cutWord(s.text); word == "export" {
			o.jsExport(s, rest)
		} else if rest, ok := strings.CutPrefix(strings.TrimPrefix(s.text, "module."), "exports"); ok {
			o.commonJSExport(s, trimLeft(rest))
		}
	}
}

// jsImports finds the strings that follow from, import, import( and require(.
func (o *outliner) jsImports() {
	for i := range len(o.Code) {
		if c := o.Code[i]; c != '"' && c != '\'' {
			continue
		}
		before, call := strings.CutSuffix(trimRight(o.Code[:i]), "(")
		if word := lastWord(before); word == "import" || word == "from" && !call || word == "require" && call {
			o.importString(i)
		}
	}
}

func (o *outliner) jsExport(s span, rest string) {
	unnamed := ""
	if word, _ := cutWord(rest); word == "default" {
		unnamed = word
	}
	o.jsDeclaration(s, rest, unnamed)
}

// jsDeclaration records what rest declares, as unnamed if it has no name.
func (o *outliner) jsDeclaration(s span, rest, unnamed string) {
	keyword, rest := cutWord(dropWords(rest, "default declare abstract async"))
	name, _ := cutWord(strings.TrimPrefix(rest, "*"))
	if name == "extends" {
		name = ""
	}
	head, body := s.block('}')
	switch {
	case keyword == "function":
		o.add(Func, "", cmp.Or(name, unnamed), head)
	case keyword == "class":
		o.add(Type, "", cmp.Or(name, unnamed), head)
		o.jsMethods(cmp.Or(name, unnamed), body)
	case unnamed != "" && keyword != "interface":
		o.add(Export, "", unnamed, span{s.at, s.text[:len(s.text)-len(rest)]})
	case strings.HasPrefix(rest, "{"):
		o.jsList(s, rest)
	case keyword == "const" && name == "enum":
		o.jsExport(s, rest)
	case among(keyword, "interface enum type"):
		o.add(Type, "", name, head.before(" ="))
	case among(keyword, "namespace module"):
		o.add(Module, "", name, head)
	case among(keyword, "const let var"):
		o.jsValue(s, keyword, name)
	}
}

func (o *outliner) jsValue(s span, keyword, name string) {
	switch arrow := s.before("=>"); {
	case arrow != s:
		o.add(Func, "", name, arrow)
	case keyword == "const":
		o.add(Const, "", name, s.before("="))
	default:
		o.add(Var, "", name, s.before("="))
	}
}

// jsList records the names in {a, b as c} or {a, b: c}.
func (o *outliner) jsList(s span, list string) {
	list, _ = cutGroup(list)
	line := o.lines.at(s.at)
	for _, item := range items(list) {
		name, rest := cutWord(item)
		if word, _ := cutWord(rest); word != "" {
			name = lastWord(trimRight(span{text: item}.before("(").text))
		}
		if name != "" {
			o.Symbols = append(o.Symbols, Symbol{name, Export, line, "export " + name})
		}
	}
}

func (o *outliner) commonJSExport(s span, rest string) {
	if member, ok := strings.CutPrefix(rest, "."); ok {
		if name, after := cutWord(member); strings.HasPrefix(after, "=") {
			o.add(Export, "", name, s.before("="))
		}
	} else if value, ok := strings.CutPrefix(rest, "="); ok {
		if value = trimLeft(value); strings.HasPrefix(value, "{") {
			o.jsList(s, value)
		} else {
			o.jsDeclaration(s, value, "default")
		}
	}
}

func (o *outliner) jsMethods(class string, body span) {
	for s := range body.statements('\n', "") {
		name, rest := cutWord(s.text)
		for among(name, "public static async override abstract get set") && !strings.HasPrefix(rest, "(") {
			name, rest = cutWord(strings.TrimPrefix(rest, "*"))
		}
		if strings.HasPrefix(dropGroup(rest, '<'), "(") && !strings.HasPrefix(name, "_") {
			head, _ := s.block('}')
			o.add(Method, class, name, head)
		}
	}
}
