package source

import "strings"

// A pythonScope is a class or function whose body is being read.
type pythonScope struct {
	indent int
	class  string // "" if what it holds is not exported
}

func (o *outliner) pythonFile(file span) {
	var open []pythonScope
	for s := range file.statements('\n', "def ") {
		indent := s.at - len(strings.TrimRight(o.Code[:s.at], " \t"))
		if start := s.at - indent; start > 0 && o.Code[start-1] != '\n' || s.text[0] == '"' || s.text[0] == '\'' {
			continue // the rest of a line, or of a long string
		}
		if s.at == len(bom) && strings.HasPrefix(o.src, bom) {
			indent = 0
		}
		for len(open) > 0 && open[len(open)-1].indent >= indent {
			open = open[:len(open)-1]
		}
		switch keyword, rest := cutWord(dropWords(s.text, "async")); {
		case keyword == "import" || keyword == "from":
			o.pythonImport(keyword, rest)
		case keyword == "def" || keyword == "class":
			name, _ := cutWord(rest)
			open = append(open, pythonScope{indent, o.pythonDefinition(s, keyword, name, open)})
		case indent == 0 && pythonAssigns(keyword, rest):
			kind := Var
			if keyword == strings.ToUpper(keyword) {
				kind = Const
			}
			o.add(kind, "", keyword, s.before("="))
		}
	}
}

// pythonDefinition records a def or class, and returns the name of an exported class.
func (o *outliner) pythonDefinition(s span, keyword, name string, open []pythonScope) string {
	kind, owner := Func, ""
	if len(open) > 0 {
		kind, owner = Method, open[len(open)-1].class
	}
	if kind == Method && owner == "" || len(open) > maxNesting || strings.HasPrefix(name, "_") && name != "__init__" {
		return ""
	}
	if keyword == "def" {
		o.add(kind, owner, name, s.before(":"))
		return ""
	}
	o.add(Type, owner, name, s.before(":"))
	return qualify(owner, name)
}

func pythonAssigns(name, rest string) bool {
	return !strings.HasPrefix(name, "_") && !among(name, "else try except finally") &&
		(strings.HasPrefix(rest, ":") || strings.HasPrefix(rest, "=") && !strings.HasPrefix(rest, "=="))
}

// pythonImport records "from a import b" as a.b, since b may be a module.
func (o *outliner) pythonImport(keyword, list string) {
	prefix := ""
	if keyword == "from" {
		prefix, list, _ = strings.Cut(list, " import")
		if prefix = trimRight(prefix); !strings.HasSuffix(prefix, ".") {
			prefix += "."
		}
	}
	for _, item := range items(strings.Trim(list, " ()\\")) {
		name, _, _ := strings.Cut(item, " ")
		o.Imports = append(o.Imports, prefix+name)
	}
}
