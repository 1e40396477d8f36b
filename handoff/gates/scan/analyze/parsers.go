package analyze

import (
	"encoding/json"
	"errors"
	"go/parser"
	"go/scanner"
	"go/token"
	"io"
	"path"
	"regexp"
	"strings"

	"github.com/BurntSushi/toml"
	esbuild "github.com/evanw/esbuild/pkg/api"
	"github.com/tailscale/hujson"
	"go.yaml.in/yaml/v4"
	"mvdan.cc/sh/v3/syntax"

	"swarmforge/handoff/gates/scan"
)

func parseGo(f scan.File) *scan.Fault {
	_, err := parser.ParseFile(token.NewFileSet(), "", f.Text, parser.SkipObjectResolution)
	list, ok := errors.AsType[scanner.ErrorList](err)
	if !ok || strings.Contains(f.Text, "//go:build ignore\n") && strings.Contains(f.Text, "{{") {
		return nil
	}
	return &scan.Fault{Line: list[0].Pos.Line, Message: list[0].Msg}
}

func parseShell(f scan.File) *scan.Fault {
	if first, _, _ := strings.Cut(f.Text, "\n"); strings.HasPrefix(first, "#!") && !shellShebang.MatchString(first) {
		return nil // zsh, or no shell at all
	}
	parse := func(variant syntax.LangVariant) error {
		_, err := syntax.NewParser(syntax.Variant(variant)).Parse(strings.NewReader(f.Text), "")
		return err
	}
	// A script may hold branches for other shells, which bash never expands.
	e, ok := errors.AsType[syntax.ParseError](parse(syntax.LangBash))
	if !ok || parse(syntax.LangPOSIX) == nil {
		return nil
	}
	return &scan.Fault{Line: int(e.Pos.Line()), Message: e.Text} //nolint:gosec // a line number fits
}

var (
	declarations = regexp.MustCompile(`\.d(\.\w+)?\.[cm]?ts$`)
	flow         = regexp.MustCompile(`@(no)?flow\b`)
	// esbuild also rejects what parses but cannot run. That is left to the
	// project's own build, which knows the module system and the settings.
	scriptSyntax = regexp.MustCompile(`^(Expected|Unexpected|Unterminated|Syntax error|Invalid|The character)`)
)

func parseScript(f scan.File) *scan.Fault {
	loader := esbuild.LoaderJSX
	switch strings.ToLower(path.Ext(f.Path)) {
	case ".ts", ".mts", ".cts":
		loader = esbuild.LoaderTS
	case ".tsx":
		loader = esbuild.LoaderTSX
	}
	parse := func(text string) *scan.Fault {
		for _, e := range esbuild.Transform(text, esbuild.TransformOptions{Loader: loader, LogLevel: esbuild.LogLevelSilent}).Errors {
			if e.Location != nil && scriptSyntax.MatchString(e.Text) {
				return &scan.Fault{Line: e.Location.Line, Message: e.Text}
			}
		}
		return nil
	}
	fault := parse(f.Text)
	switch {
	case fault == nil:
	case loader == esbuild.LoaderJSX && flow.MatchString(f.Text):
		return nil
	case declarations.MatchString(f.Path) && parse("declare module 'm' {"+f.Text+"\n}") == nil:
		return nil // esbuild knows ambient declarations only inside such a block
	}
	return fault
}

var (
	lenientJSON = regexp.MustCompile(`(^|/)(\.vscode/|\.devcontainer|[tj]sconfig[^/]*$|\.eslintrc|\.babelrc|deno\.json$)|\.jsonc$`)
	strictJSON  = regexp.MustCompile(`(^|/)(package(-lock)?|composer)\.json$`)
)

func parseJSON(f scan.File) *scan.Fault {
	text := f.Text
	if value, err := hujson.Parse([]byte(text + "\n")); err == nil && !strictJSON.MatchString(f.Path) {
		bare := quoted.ReplaceAllString(text, "")
		if lenientJSON.MatchString(f.Path) || strings.Contains(bare, "//") || strings.Contains(bare, "/*") {
			value.Standardize()
			text = value.String()
		}
	}
	// One value on each line is common under this extension too.
	for decoder := json.NewDecoder(strings.NewReader(text)); ; {
		err := decoder.Decode(new(json.RawMessage))
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err == nil && !strings.HasPrefix(strings.TrimLeft(text[decoder.InputOffset():], " \t")+"\n", "\n") {
			return &scan.Fault{Line: lineAt(text, int(decoder.InputOffset())), Message: "text after the end of the value"}
		}
		if e, ok := errors.AsType[*json.SyntaxError](err); ok {
			return &scan.Fault{Line: lineAt(text, int(e.Offset)-1), Message: e.Error()}
		} else if err != nil {
			return &scan.Fault{Line: lineAt(text, len(text)-1), Message: "unexpected end of JSON"}
		}
	}
}

func lineAt(text string, offset int) int {
	return 1 + strings.Count(text[:min(max(offset, 0), len(text))], "\n")
}

func parseTOML(f scan.File) *scan.Fault {
	_, err := toml.Decode(f.Text, new(map[string]any))
	if e, ok := errors.AsType[toml.ParseError](err); ok {
		return &scan.Fault{Line: e.Position.Line, Message: e.Message}
	}
	return nil
}

func parseYAML(f scan.File) *scan.Fault {
	for decoder := yaml.NewDecoder(strings.NewReader(f.Text)); ; {
		err := decoder.Decode(new(yaml.Node)) // a Node takes any tag and expands no alias
		if err == nil {
			continue
		}
		e, ok := errors.AsType[*yaml.LoadError](err)
		if !ok || strings.Contains(e.Message, "incompatible YAML document") { // %YAML 1.2
			return nil
		}
		return &scan.Fault{Line: e.Mark.Line, Message: e.Message}
	}
}
