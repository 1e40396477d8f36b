package constitution

import (
	"os"
	"reflect"
	"regexp"
	"strings"
	"testing"
)

func TestTheManualsExampleLoads(t *testing.T) {
	page, err := os.ReadFile("../docs/configuration.md")
	if err != nil {
		t.Fatal(err)
	}
	block := func(language string) string {
		_, rest, _ := strings.Cut(string(page), "```"+language+"\n")
		body, _, _ := strings.Cut(rest, "```")
		return body
	}
	_, c := load(t, files{ConfName: block("conf"), SettingsName: block("toml")})
	equal(t, "coders", len(c.Members("coder")), 3)
	equal(t, "notices", c.Notices, nil)
}

func TestTheManualListsEverySetting(t *testing.T) {
	page, err := os.ReadFile("../docs/configuration.md")
	if err != nil {
		t.Fatal(err)
	}
	var walk func(reflect.Type)
	walk = func(typ reflect.Type) {
		for typ.Kind() == reflect.Map || typ.Kind() == reflect.Pointer {
			typ = typ.Elem()
		}
		if typ.Kind() != reflect.Struct || typ == reflect.TypeFor[Duration]() {
			return
		}
		for field := range typ.Fields() {
			key, _, _ := strings.Cut(field.Tag.Get("toml"), ",")
			if key == "-" {
				continue
			}
			if key != "" && !regexp.MustCompile("[`.]"+key+"[`.]").Match(page) {
				t.Errorf("the key %s of %s is missing", key, typ)
			}
			walk(field.Type)
		}
	}
	walk(reflect.TypeFor[Config]())
	walk(reflect.TypeFor[roleSettings]())
}
