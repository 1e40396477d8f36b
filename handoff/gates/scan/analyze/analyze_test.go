package analyze

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/zricethezav/gitleaks/v8/detect"

	"swarmforge/handoff/gates/scan"
	"swarmforge/internal/run"
)

func TestSyntax(t *testing.T) {
	for _, c := range []struct {
		path, tool string
		bad        string // with its error on line 2
		good       []string
	}{
		{"a.go", "", "package a\nfunc (", []string{"package a\nfunc F[T any]() {}", "package a\nfunc (S) M[T any]() {}"}},
		{"a.sh", "", "true\nif x; then", []string{"a=(1 2); [[ $a ]]", "#!/bin/zsh\nfor x (a b) echo $x"}},
		{"script", "", "#!/usr/bin/env bash\nfi", []string{"not ( a script"}},
		{"a.js", "", "a\nlet = = 1", []string{"const a = <b/>; return", "{ using f = open() }", "// @flow\nlet a: ?string", "#!/usr/bin/env node\nawait x"}},
		{"a.ts", "", "a\nfunction f( {]", []string{"const a = <T>b; @d class C { constructor(@i x) {} }"}},
		{"a.d.ts", "", "\ninterface {", []string{"export const a: number; export function f(): void"}},
		{"a.json", "", "{\"a\": \"{{x}}\",\n}", []string{"{/* c */ \"a\": 1,}", "{}\n{}\n", `{"a": {{ x }}}`}},
		{"package.json", "", "{\n// c\n}", []string{"{}"}},
		{"tsconfig.json", "", "{\n\"a\"}", []string{`{"a": 1,}`}},
		{"a.toml", "", "a = 1\na = 2", []string{"a = 1", "a = {{ x }}"}},
		{"a.yml", "", "a: ${{ x }}\nb: c: d", []string{"a: !Ref b\n---\nc: d", "{{- if .x }}\na: b\n{{- end }}", "%YAML 1.2\n---\na: b", "a: !!int b\na: &c [*c]", ""}},
		{"a.yaml", "", "a: 1\nb: *c\nd: 2", []string{"a: &c 1\nb: *c"}},
		{"templates/a.go", "", "package a\n}", []string{"package {{.Name}}"}},
		{"a.py", "python3", "x = 'é'\ndef f(:", []string{"import absent\nprint('é')"}},
		{"a.rb", "ruby", "x = 1\nx = )\n", []string{"require 'absent'"}},
		{"a.php", "php", "<?php\n$x = );", []string{"<?php absent();"}},
		{"a.rs", "rustfmt", "mod absent;\nfn f() { let = ; }", []string{"mod absent;\nasync fn  f( ) {}"}},
		{"a.c", "cc", "int x;\nint f(void) { return 1 }", []string{"int f(void) { return 1; }"}},
		{"a.cpp", "c++", "int x;\nint f() { return (1; }", []string{"template <class T> T f();"}},
		{"a.h", "c++", "int x;\n#ifdef A\n", []string{"int f(void);"}},
		{"A.java", "javac", "class A {\nint x = ; }", []string{"import absent.B; public class A extends B {}"}},
	} {
		t.Run(c.path, func(t *testing.T) {
			t.Parallel()
			if _, err := run.LookPath(c.tool); c.tool != "" && err != nil {
				t.Skip(err)
			}
			files := []scan.File{{Path: c.path, Text: c.bad}}
			for _, good := range c.good {
				files = append(files, scan.File{Path: c.path, Text: good})
			}
			if got := findFaults(files, t.TempDir()); len(got) != 1 || got[0].Index != 0 || got[0].Line != 2 || got[0].Unchecked {
				t.Errorf("got %+v, want one error, on line 2 of the first file", got)
			}
		})
	}
}

func TestAbsentHeaderIsNoError(t *testing.T) {
	got := findFaults([]scan.File{{Path: "a.c", Text: "#include <absent.h>\nAPI int f(void);"}}, t.TempDir())
	if len(got) != 1 || !got[0].Unchecked {
		t.Errorf("got %+v, want the file unchecked", got)
	}
}

// The windows and the patterns are short cuts, which must find what gitleaks finds alone.
func TestSecretsAgreeWithGitleaks(t *testing.T) {
	t.Parallel()
	random := "Zx81kQw7Lm3Vb9Tn5Rc2Yd6Hs4Jf0Ga8UeP1"
	text := strings.Join([]string{
		"İ first", "a = ghp_" + random, "", "aws = AKIA" + "QZ7W4RT2YH6JK3LM", "password =\n  '" + random[3:] + "'",
		"-----BEGIN PRIVATE" + " KEY-----", random, random, "-----END PRIVATE KEY-----",
		"curl \\\n  -s \\\n  -u admin" + ":" + random[9:] + " host", strings.Repeat("x ", 300) + "api_key: " + random[5:], "key = value",
	}, "\n")
	rules, err := loadSecretRules()
	if err != nil {
		t.Fatal(err)
	}
	secrets, err := findSecrets(rules, []scan.File{{Path: "a", Text: text}})
	if err != nil {
		t.Fatal(err)
	}
	detector, err := detect.NewDetectorDefaultConfig()
	if err != nil {
		t.Fatal(err)
	}
	var got, want []string
	var lines []int
	for _, s := range secrets {
		got, lines = append(got, s.Rule+s.Value), append(lines, s.Line)
		if own := slices.DeleteFunc(patterns(rules), func(p *scan.Pattern) bool { return p.Regex != detector.Config.Rules[s.Rule].Regex.String() }); len(own) == 0 || own.Clear(text) {
			t.Errorf("the pattern of %s misses its secret", s.Rule)
		}
	}
	if note := "The auth tests fail since 3fa9c01d7e5b48a2c6d1f0e97b3a5c8d2e4f6a1b; see db/0042_api_keys.sql.\n"; !patterns(rules).Clear(note) {
		t.Errorf("%q needs a search", note)
	}
	for _, f := range detector.DetectString(text) {
		want = append(want, f.RuleID+f.Secret)
	}
	slices.Sort(got)
	slices.Sort(want)
	if !slices.Equal(got, want) || fmt.Sprint(lines) != "[2 4 6 7 13 14]" {
		t.Errorf("got %q on lines %v\nwant %q", got, lines, want)
	}
}
