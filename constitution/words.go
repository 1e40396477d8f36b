package constitution

import (
	"errors"
	"fmt"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"

	"swarmforge/internal/text"
)

// word is one field of a line of the conf.
type word struct {
	text string // after quotes are removed and variables expanded
	raw  string // as written; empty for the later fields of one variable
}

// splitLine splits a line as a shell would, and expands variables and tildes.
// It runs nothing and reads no folder.
func splitLine(line string, getenv func(string) (string, bool)) ([]word, error) {
	if len(line) > MaxLineSize {
		return nil, fmt.Errorf("the line is over the limit of %d KB; move long arguments to a script", MaxLineSize>>10)
	}
	line = strings.ReplaceAll(line, "\u00a0", " ") // as pasted from a web page
	config := &expand.Config{Env: environ(getenv), NoUnset: true}
	var words []word
	for w, err := range syntax.NewParser(syntax.Variant(syntax.LangBash)).WordsSeq(strings.NewReader(line)) {
		if bad, ok := errors.AsType[syntax.ParseError](err); ok {
			err = errors.New(bad.Text)
		}
		if err != nil {
			return words, fmt.Errorf("%w; close each quote, and put quotes around arguments that hold ; | & < > ( or )", err)
		}
		raw := line[min(int(w.Pos().Offset()), len(line)):min(int(w.End().Offset()), len(line))]
		if text.Garbled(raw) >= 0 {
			return words, text.ErrGarbled
		}
		if strings.ContainsAny(unquoted(w), "“”„‘") { // a shell would split between them
			return words, fmt.Errorf(`%s has a curly quote; use straight ones, " or '`, raw)
		}
		if !onlyVariables(w) {
			return words, fmt.Errorf("%s would be computed, but only $VAR, ${VAR:-default} and ~ are expanded; "+
				"export the value as a variable, or put single quotes around it", raw)
		}
		escapeBraces(w)
		fields, err := expand.Fields(config, w)
		if unset, ok := errors.AsType[expand.UnsetParameterError](err); ok {
			name := unset.Node.Param.Value
			return words, fmt.Errorf("variable %s is not set; export it, or write ${%s:-default}", name, name)
		} else if err != nil {
			return words, fmt.Errorf("%s: %w; put single quotes around it", raw, err)
		}
		for _, f := range fields {
			words, raw = append(words, word{f, raw}), ""
		}
	}
	return words, nil
}

// unquoted returns the parts of a word that are plain text outside quotes.
func unquoted(w *syntax.Word) (plain string) {
	for _, part := range w.Parts {
		if lit, ok := part.(*syntax.Lit); ok {
			plain += lit.Value
		}
	}
	return plain
}

func onlyVariables(w *syntax.Word) bool {
	ok := true
	syntax.Walk(w, func(node syntax.Node) bool {
		switch n := node.(type) {
		case nil, *syntax.Word, *syntax.Lit, *syntax.SglQuoted, *syntax.DblQuoted:
		case *syntax.ParamExp:
			plain := n.Param != nil && syntax.ValidName(n.Param.Value) &&
				!n.Excl && !n.Length && n.Index == nil && n.Slice == nil && n.Repl == nil
			ok = ok && plain && (n.Exp == nil || n.Exp.Op == syntax.DefaultUnset || n.Exp.Op == syntax.DefaultUnsetOrNull)
		default:
			ok = false
		}
		return ok
	})
	return ok
}

// escapeBraces keeps {a,b} as it is written, as sh does. The expander would make
// two words of it, as bash does, and millions of {1..9999999}.
func escapeBraces(w *syntax.Word) {
	for _, part := range w.Parts {
		if lit, ok := part.(*syntax.Lit); ok && strings.Contains(lit.Value, "{") {
			lit.Value = strings.NewReplacer(`\\`, `\\`, `\{`, `\{`, `{`, `\{`).Replace(lit.Value)
		}
	}
}

// environ is an expand.Environ that, unlike expand.FuncEnviron, tells an empty
// variable from an unset one.
type environ func(string) (string, bool)

func (e environ) Get(name string) expand.Variable {
	if value, ok := e(name); ok {
		return expand.Variable{Set: true, Kind: expand.String, Str: value}
	}
	return expand.Variable{}
}

func (environ) Each(func(string, expand.Variable) bool) {}
