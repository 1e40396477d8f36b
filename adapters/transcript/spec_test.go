package transcript

import (
	"os"
	"strings"
	"testing"
)

func TestBuiltinSpecsLoad(t *testing.T) {
	for _, agent := range Builtin() {
		if _, err := newHome(t).load(agent); err != nil {
			t.Error(err)
		}
	}
}

func TestTheManualsExampleAddsACLI(t *testing.T) {
	manual, err := os.ReadFile("../../docs/cost.md")
	must(t, err)
	_, example, _ := strings.Cut(string(manual), "# swarmforge/adapters/acme.transcript.toml")
	example, _, _ = strings.Cut(example, "```")

	h := newHome(t)
	h.write(SpecFile("", "acme"), "\ufeff"+strings.ReplaceAll(example, "\n", "\r\n"))
	h.write(".acme/logs/2027/x.jsonl", `{"type":"start","session":"s","cwd":"/p"}`,
		`{"type":"reply","id":"1","model":"m","usage":{"prompt":10,"cached":4,"completion":2,"thinking":1}}`)
	h.want("acme", "s m 6/3/4/0")
}

func TestAProjectChangesKeys(t *testing.T) {
	h := newHome(t)
	h.write(SpecFile("", "wrapped"), `like = "claude"`, `homes = ["~/logs"]`)
	h.write("logs/-p/a.jsonl", reply("1", 1))
	h.want("wrapped", "a m 0/1/0/0")
}

func TestBadSpecs(t *testing.T) {
	for src, want := range map[string]string{
		`hmoes = []`:                       `:1: unknown key "hmoes"; did you mean "homes"`,
		`like = "cluade"`:                  `did you mean "claude"`,
		`homes = []`:                       "homes, files and a [[usage]] rule are needed",
		`homes = [`:                        ":1: ",
		`parent_in_path = "("`:             "missing closing )",
		"[[usage]]\ninput = 'a b'":         "is not a sum",
		"[[usage]]\ninput = 'a +'":         "is not a sum",
		"[[result]]\nfailed = { a = '[' }": "failed.a",
	} {
		h := newHome(t)
		h.write(SpecFile("", "pi"), src)
		if _, err := h.load("pi"); err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), "pi.transcript.toml") {
			t.Errorf("%s: %v", src, err)
		}
	}
}
