package tomlfile_test

import (
	"net/netip"
	"reflect"
	"strings"
	"testing"

	"swarmforge/internal/tomlfile"
)

type task struct {
	ID    string   `toml:"id"`
	Files []string `toml:"files"`
}

type common struct {
	Ratio float64 `toml:"ratio"`
}

type doc struct {
	common
	Name  string          `toml:"name"`
	Small int8            `toml:"small"`
	Addr  netip.Addr      `toml:"addr"`
	On    *bool           `toml:"on"`
	List  []string        `toml:"list"`
	Role  map[string]task `toml:"role"`
	Tasks []task          `toml:"task"`
}

func TestMistakes(t *testing.T) {
	for src, want := range map[string]string{
		"\nname = hello":                        "f:2: expected value",
		"\n\nnamee = 'x'":                       `f:3: unknown key "namee"; did you mean "name"?`,
		"[role.a]\n\nfile = []":                 `f:3: unknown key "role.a.file"; did you mean "files"?`,
		"[[task]]\nid = 1\n[[task]]\nid = 'b'":  `f:2: task.0.id: found a whole number; write "text" in quotes`,
		"[[task]]\n[[task]]\nib = 1\n[[task]]":  `f:3: unknown key "task.1.ib"; did you mean "id"?`,
		"name = 'a'\nName = 'b'":                "f:1: Name and name differ only by case",
		"# \ufffd\nname = '''\n#\ufffd'''":      "f:3: a character here was lost",
		"ratio = inf":                           "f:1: ratio: found +Inf; write an ordinary number",
		"role = 3":                              "f:1: role: found a whole number; write a [table] of keys",
		"[task]":                                "f:1: task: found a [table] of keys; write [[tables]]",
		"small = 300":                           "f:1: small: 300 is out of range",
		"\naddr = 'x'":                          "f:2: addr: ParseAddr",
		"name = '''\non = 1\n'''\non = 1":       "f:4: on: found a whole number; write true or false",
		"list = [\n'a', # ]\n]\n\"on\" = 'yes'": "f:4: on: found",
		"small = 1.5\nlist = 'a'":               "f:1: small: found a decimal number; write a whole number\nf:2: list:",
	} {
		if err := tomlfile.Decode("f", src, new(doc)); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%q:\n got %v\nwant %s", src, err, want)
		}
	}
}

func TestDeepNestingIsRefused(t *testing.T) {
	for _, step := range []string{"a.", "a={", "a=[{"} {
		_, err := tomlfile.Parse("f", "\n"+strings.Repeat(step, 2000))
		if err == nil || !strings.HasPrefix(err.Error(), "f:2: keys or brackets are nested") {
			t.Errorf("%q: got %v", step, err)
		}
	}
	if _, err := tomlfile.Parse("f", "a = ["+strings.Repeat("{b.c = 1.5}, ", 2000)+"]"); err != nil {
		t.Errorf("a long, flat list: %v", err)
	}
}

func TestDefaultsAreKeptAndUntouched(t *testing.T) {
	defaults := func() doc {
		return doc{Name: "kept", On: new(true), List: []string{"a", "b"}, Role: map[string]task{"x": {ID: "kept"}, "y": {}}}
	}
	shared := defaults()
	got := shared
	if err := tomlfile.Decode("f", "Ratio = 2\non = false\nlist = ['c']\nrole.x.files = []", &got); err != nil {
		t.Fatal(err)
	}
	want := doc{
		common: common{2}, Name: "kept", On: new(false), List: []string{"c"},
		Role: map[string]task{"x": {ID: "kept", Files: []string{}}, "y": {}},
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
	if !reflect.DeepEqual(shared, defaults()) {
		t.Errorf("the defaults changed to %+v", shared)
	}
}

func TestPartOfAFile(t *testing.T) {
	f, err := tomlfile.Parse("f", "name = 'n'\n[role.QA]\nid = 'q'\n")
	if err != nil {
		t.Fatal(err)
	}
	var got task
	if err := f.Decode(&got, "role", "QA"); err != nil || got.ID != "q" {
		t.Errorf("got %+v, %v", got, err)
	}
	if !f.Has("role", "QA", "id") || f.Has("role", "QA", "files") {
		t.Error("Has does not match the file")
	}
	if got := f.Errorf(tomlfile.Key{"role", "QA", "files"}, "is missing").Error(); got != "f:2: is missing" {
		t.Errorf("got %q", got)
	}
}

// FuzzDecode holds the finding of lines against the library's parser.
func FuzzDecode(f *testing.F) {
	f.Add("name = \"\"\"a\\\"\"\"\"\n[[task]]\nid = 1\n[role.'a.b']\nfiles = [{x = 1}]\naddr = 1979-05-27")
	f.Add("a = '''\n[x]\n'''' # it's\r\nb = [\n\"]\", 1.5]\n\"c d\".e = ''")
	f.Fuzz(func(t *testing.T, src string) {
		if err := tomlfile.Decode("f", src, new(doc)); err != nil && (!strings.HasPrefix(err.Error(), "f:") || strings.Contains(err.Error(), "\x1b")) {
			t.Errorf("badly formed error %q", err)
		}
		// Whatever comes before it, a last table is on the last line.
		const last = "the-last-table"
		whole := src + "\n[" + last + "]"
		file, err := tomlfile.Parse("f", whole)
		if err != nil || strings.Contains(strings.ToLower(src), last) {
			return
		}
		if got, want := file.Line(last), 1+strings.Count(whole, "\n"); got != want {
			t.Errorf("the last table is on line %d, not %d", want, got)
		}
	})
}
