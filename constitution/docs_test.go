package constitution

import (
	"os"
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
