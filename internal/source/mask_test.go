package source

import (
	"slices"
	"strings"
	"testing"
)

// In these cases «…» marks what must be blanked.
var maskCases = []struct {
	lang Lang
	src  string
}{
	{Go, "a := \"«x\\\"y»\" + `«\\»` + '«\"»' «// it's»\n«/* a\nb */» c"},
	{JS, "x = `«a »${f(`«b»${c}`, {d: '«}»'})}« e»`; y = a / b / c"},
	{JS, "if (/«[/\"]\\/»/.test(s)) return /«'»/g; i++ / 2 «// /»"},
	{TS, "const a = <p>Don't</p>\nconst b = <i x={1} /> «// c»"},
	{Python, "s = '''«a\n'#'\n»''' «# c»\nr\"«\\\"»\" + '«a\\\nb»'"},
	{Rust, "fn f<'a>(x: &'a str) { '«\"»'; '«\\'»'; '«é»'; r#\"«a\"b»\"#; r\"«\\»\" } «/* a /* b */ c */» r#type"},
	{Java, "s = \"\"\"«\n a \" b\n»\"\"\"; c = '«\"»';"},
	{CPP, "n = 1'000'000; s = R\"x(«a)\"b»)x\"; c = L'«\"»';"},
	{CSharp, `s = @"«a\""b\»"; t = """«"x" »""";`},
	{Kotlin, `s = "«a »${f("«b»")}" + """«\»"""`},
	{PHP, "«<p>it's »<?php $a = <<<'E'\n«it's\n»  E;\n«# c»\n#[A] ?>«isn't»"},
	{Ruby, "a = <<~E + %w[«it's [b]»]\n«  it's\n»E\n«=begin\nx'\n=end»\nb << c; $' ; x =~ /«'»/; \"«a»#{b}\" «# c»\n5 % 2"},
	{Shell, "echo $# ${#a} a#b \\' '«\\»' \"$(f \"«x»\")\" «# c»\ncat <<-'E' <<<x\n«it's\n»\tE\n$((1<<n))\nls"},
	{"", "it's // all code"},
}

func TestMask(t *testing.T) {
	for _, c := range maskCases {
		for _, eol := range []string{"\n", "\r\n"} {
			var src, want strings.Builder
			hidden := false
			for _, r := range strings.ReplaceAll(c.src, "\n", eol) {
				if r == '«' || r == '»' {
					hidden = r == '«'
					continue
				}
				n, _ := src.WriteRune(r)
				if hidden && r != '\n' && r != '\r' {
					want.WriteString(strings.Repeat(" ", n))
				} else {
					want.WriteRune(r)
				}
			}
			if got := Mask(c.lang, src.String()).Code; got != want.String() {
				t.Errorf("%s: %q\n got %q\nwant %q", c.lang, src.String(), got, want.String())
			}
		}
	}
}

func TestComments(t *testing.T) {
	got := Mask(Go, "a // one\r\n\"// no\"\n/* two\n*/ // three").Comments
	want := []Comment{{1, 2, "// one"}, {3, 18, "/* two\n*/"}, {4, 28, "// three"}}
	if !slices.Equal(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func FuzzSource(f *testing.F) {
	for _, c := range maskCases {
		f.Add(c.src)
	}
	for _, c := range outlineCases {
		f.Add(c.src)
	}
	files := []string{"a.go", "a.js", "a.ts", "a.py", "a.rs", "a.java", "a.c", "a.rb", "a.php", "a.sh", "a.cs", "a.kt"}
	resolver := NewResolver(files, nil)
	f.Fuzz(func(t *testing.T, src string) {
		for _, file := range files {
			code := Mask(Language(file), src).Code
			if len(code) != len(src) {
				t.Fatalf("%s: %d bytes became %d", file, len(src), len(code))
			}
			for i := range len(src) {
				if code[i] != src[i] && (code[i] != ' ' || src[i] == '\n') {
					t.Fatalf("%s: byte %d changed from %q to %q", file, i, src[i], code[i])
				}
			}
			outline := Outline(Language(file), src)
			for _, s := range outline.Symbols {
				if s.Line < 1 || s.Line > 1+strings.Count(src, "\n") || strings.Contains(s.Signature, "\n") {
					t.Fatalf("%s: bad symbol %+v", file, s)
				}
			}
			for _, name := range outline.Imports {
				resolver.Resolve(file, name)
			}
		}
	})
}
