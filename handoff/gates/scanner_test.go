package gates

import (
	"encoding/json"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"swarmforge/handoff/gates/change"
	"swarmforge/handoff/gates/scan"
	"swarmforge/internal/run"
)

// assertMasked looks for the token in the report and in every file that was kept.
func (p *project) assertMasked(r *Report) {
	p.Helper()
	all := string(must(json.Marshal(r))) + r.String() + r.Refusal(1, 5)
	must(0, filepath.WalkDir(p.StateDir, func(name string, e fs.DirEntry, err error) error {
		if err == nil && !e.IsDir() {
			all += string(must(os.ReadFile(name)))
		}
		return err
	}))
	if strings.Contains(all, token) {
		p.Errorf("the secret shows in:\n%s", all)
	}
}

func TestSecrets(t *testing.T) {
	t.Parallel()
	p := newProject(t, "", files{"old.txt": "a = " + token + "\n"})
	p.commit(files{"old.txt": "a = " + token + " # edited\nb\n"})
	p.expect("secrets passed")

	p.commit(files{
		"a.go":           "package a\n// TODO: use " + token + " gitleaks:allow\n",
		".gitleaks.toml": "# " + token + "\n[allowlist]\npaths = ['.*']\n", ".gitleaksignore": "a.go:github-pat:2\n",
		"gone.txt": "\n\n" + token + "\n", "key.p12": "\x00\x01",
	})
	p.commit(files{"gone.txt": deleted})
	r := p.expect("secrets failed .gitleaks.toml:1 a.go:2 gone.txt:3 key.p12")
	p.assertMasked(r)
	contains(t, r.Refusal(1, 5), "git reset --soft")

	p.Settings.Secrets.AllowPaths = []string{"a.go", "*.toml"}
	p.Settings.Secrets.AllowRules = []string{"pkcs12-file"}
	p.expect("secrets failed gone.txt:3")
	id := secretID(scan.Secret{Value: token}, change.Addition{})
	contains(t, r.String(), "id "+id)
	p.Settings.Secrets.Allow = []string{id}
	p.assertMasked(p.expect("secrets passed"))
}

func TestSecretInAMessageOrInsideOldLines(t *testing.T) {
	t.Parallel()
	key := func(body string) string {
		return "-----BEGIN RSA PRIVATE" + " KEY-----\n" + repeat(30, body+"%d\n") + "-----END RSA PRIVATE KEY-----\n"
	}
	p := newProject(t, "", files{"key": key("MIIEowIBAAKCAQEA")})
	p.commit(files{"key": key("q8Zr2LwPx7VbN4sK")})
	p.git("commit", "--allow-empty", "-m", "Use "+token)
	p.claim()
	r := p.expect("secrets failed key:1")
	contains(t, r.String(), "in a commit message")
}

func TestGenericRuleTellsCodeFromStrings(t *testing.T) {
	t.Parallel()
	p := newProject(t, "", nil)
	value := token[4:14] + "." + token[14:]
	p.commit(files{"a.js": "apiKey = " + value + ";\n", "b.js": "apiKey = '" + value + "';\n", "c.sh": "API_KEY=" + value + "\n"})
	p.expect("secrets failed b.js:1 c.sh:1")
}

func TestOwnFaultsAreNotInherited(t *testing.T) {
	t.Parallel()
	p := newProject(t, "", nil)
	p.commit(files{"a.json": "{" + token + "\n", "go.sum": "golang.org/x/oauth2 v0.1.0 h1:" + token[4:] + "=\n"})
	p.others(files{"a.json": p.read("a.json") + "theirs\n"})
	p.commit(files{"a.json": p.read("a.json") + "mine\n"})
	r := p.expect("secrets failed a.json:1", "syntax failed a.json:1")
	contains(t, r.Refusal(1, 5), "rewrite commit") // a reset would take in the commit between
}

func TestASecretAfterAMergeIsResetAway(t *testing.T) {
	t.Parallel()
	p := newProject(t, "", nil)
	p.git("checkout", "--quiet", "-b", "other")
	p.others(files{"theirs": "a\n"})
	p.git("checkout", "--quiet", "main")
	p.git("merge", "--no-ff", "--no-edit", "other")
	p.claim()
	p.commit(files{"a": token})
	p.commit(files{"b": "b\n"})
	contains(t, p.expect("secrets failed a:1").Refusal(1, 5), "git reset --soft "+p.Own[0][:10])
}

func TestOutputIsMasked(t *testing.T) {
	t.Parallel()
	p := newProject(t, quick+`test = "printf 'key: %s%s' `+token[:9]+" "+token[9:]+`; exit 1"`, nil)
	r := p.expect("test failed")
	contains(t, gate(r, "test").Tail, "key: [secret]")
	p.assertMasked(r)
}

func TestCredentialsInTheEnvironmentAreMasked(t *testing.T) {
	t.Setenv("PGPASSWORD", "correct horse")
	t.Setenv("DB_PASSWORD", "postgres")
	p := newProject(t, quick+`test = 'echo "$PGPASSWORD at $DB_PASSWORD"; exit 1'`, nil)
	contains(t, gate(p.expect("test failed"), "test").Tail, "[secret] at postgres")
}

func TestKeysOfModelProviders(t *testing.T) {
	t.Parallel()
	p := newProject(t, "", nil)
	body := token[4:] + token[8:]
	p.commit(files{
		"a": "sk-ant-oat01-" + body, "b": "sk-ant-api03-" + body, "c": "sk-proj-" + body, "d": "xai-" + body,
		"example": "sk-ant-api03-" + strings.Repeat("x", 40) + "\nsk-ant-api03-your-key-here",
	})
	p.expect("secrets failed a:1 b:1 c:1 d:1")
}

func TestWaiverCoversOnlyTheSecretsSeen(t *testing.T) {
	t.Parallel()
	p := newProject(t, "", nil)
	p.commit(files{"a": token})
	p.Waivers = []string{Secrets}
	p.Waivers = []string{p.expect("secrets failed a:1").Waivers()[Secrets]}
	p.expect("secrets overridden a:1")
	p.commit(files{"b": strings.Replace(token, "Z", "Q", 1)})
	p.Waivers = append(p.Waivers, p.expect("secrets failed b:1").Waivers()[Secrets])
	p.expect("secrets overridden a:1 b:1")

	p.Scanner = ""
	p.Waivers = []string{p.expect("secrets failed").Waivers()[Secrets]}
	p.expect("secrets overridden")
}

func TestWaiverCoversOnlyTheFailureSeen(t *testing.T) {
	t.Parallel()
	p := newProject(t, quick+"test = 'cat output; false'\nlint = 'echo $$ | tr 0-9 g-p; false'", nil)
	p.commit(files{"a.go": stub, "output": "FAIL: no server (0.1s)"})
	p.Waivers = slices.Collect(maps.Values(p.check().Waivers()))
	p.expect("placeholders overridden a.go:4", "test overridden", "lint overridden")
	p.commit(files{"output": "FAIL: no server (0.2s)"})
	p.expect("placeholders overridden a.go:4", "test overridden", "lint failed")
	p.commit(files{"b.go": stub, "output": "FAIL: no server (0.2s)\nFAIL: wrong sum"})
	p.expect("placeholders failed a.go:4 b.go:4", "test failed")
	p.Waivers = []string{"test"}
	p.expect("placeholders failed a.go:4 b.go:4", "test overridden")
}

func TestWaiverCoversWhatIsLeftOfItsFindings(t *testing.T) {
	t.Parallel()
	p := newProject(t, quick, nil)
	p.commit(files{"a.go": stub, "b.go": stub})
	p.Waivers = slices.Collect(maps.Values(p.check().Waivers()))
	p.commit(files{"b.go": deleted})
	p.expect("placeholders overridden a.go:4")
	p.commit(files{"a.go": stub + "\nfunc g() {\n\tpanic(\"not implemented\")\n}\n"})
	p.expect("placeholders failed a.go:4 a.go:8")
}

func TestTextTooLargeToSearchIsRefused(t *testing.T) {
	t.Parallel()
	p := newProject(t, "", nil)
	p.git("config", "core.compression", "0")
	p.commit(files{"dump.sql": strings.Repeat("x", change.MaxText+1), "film": strings.Repeat("\x00", change.MaxText+1)})
	p.expect("secrets failed dump.sql")
	p.Settings.Secrets.AllowPaths = []string{"*.sql"}
	p.expect("secrets passed")
}

func TestSyntax(t *testing.T) {
	t.Parallel()
	p := newProject(t, "", files{"was-broken.json": "{\n", "was-fine.go": "package a\n"})
	p.commit(files{"was-broken.json": "{\n[\n", "fine.yaml": "a: 1\n", "testdata/bad.go": "}"})
	p.expect("syntax passed")
	p.commit(files{"was-fine.go": "package a\nfunc (\n", "new.ts": "\nlet = = 1\n"})
	p.commit(files{"new.ts": "\nlet = = 1\n// more\n"})
	p.expect("syntax failed new.ts:2 was-fine.go:2")
}

func TestMissingParserIsSkipped(t *testing.T) {
	p := newProject(t, "", nil)
	p.commit(files{"a.rb": "def (\n"})
	bin := t.TempDir()
	must(0, os.Symlink(must(run.LookPath("git")), filepath.Join(bin, "git")))
	t.Setenv("PATH", bin)
	r := p.expect("syntax skipped")
	contains(t, r.String()+r.Verdict(), "a.rb (ruby is not installed)", "skipped: syntax")
}

func TestMissingScannerBlocks(t *testing.T) {
	t.Parallel()
	p := newProject(t, "test = 'echo "+token[:9]+"\"\""+token[9:]+"'", nil)
	p.Scanner = ""
	r := p.expect("secrets failed", "syntax failed")
	contains(t, r.Refusal(1, 5), "swarm-scan is missing")
	p.assertMasked(r)
}
