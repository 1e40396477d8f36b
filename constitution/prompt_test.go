package constitution

import (
	"strings"
	"testing"

	"swarmforge/internal/text"
)

// promptBudget is the most tokens that a built-in role's standing prompt takes.
const promptBudget = 1200

func contains(t *testing.T, s string, parts ...string) {
	t.Helper()
	for _, p := range parts {
		if !strings.Contains(s, p) {
			t.Errorf("no %q in:\n%s", p, s)
		}
	}
}

func lacks(t *testing.T, s string, parts ...string) {
	t.Helper()
	for _, p := range parts {
		if strings.Contains(s, p) {
			t.Errorf("%q in:\n%s", p, s)
		}
	}
}

func prompts(t *testing.T, content files) map[string]string {
	t.Helper()
	root, c := load(t, content)
	all := map[string]string{}
	for _, r := range c.Roles {
		p, err := Prompt(root, c, r)
		if err != nil {
			t.Fatal(err)
		}
		all[r.Name] = p
	}
	return all
}

func TestPacksLoadAndFitTheBudget(t *testing.T) {
	for _, pack := range Packs() {
		conf, settings, err := Pack(pack, "pi", "codex")
		if err != nil {
			t.Fatal(err)
		}
		content := files{ConfName: conf, SettingsName: `quality = "maximum"
gates = { build = "go build ./...", lint = "golangci-lint run ./...", test = "go test -race ./..." }
` + settings}
		if _, c := load(t, content); len(c.Notices) > 0 {
			t.Errorf("%s: %q", pack, c.Notices)
		}
		for name, p := range prompts(t, content) {
			t.Logf("%s %s: %d tokens", pack, name, text.Tokens(p))
			if text.Tokens(p) > promptBudget {
				t.Errorf("%s %s: over %d tokens", pack, name, promptBudget)
			}
			contains(t, p, "You are "+name, "swarm next", "swarm done", "NO_TASK", "`go test -race ./...`")
		}
	}
}

func TestTheRepositorysConfIsTheFourPack(t *testing.T) {
	got, err := Load("..", testEnv)
	if err != nil {
		t.Fatal(err)
	}
	conf, _, _ := Pack(DefaultPack, "claude", "claude")
	_, want := load(t, files{ConfName: conf})
	for i := range got.Roles {
		got.Roles[i].Line = want.Roles[i].Line
	}
	equal(t, "roles", got.Roles, want.Roles)
}

func TestPromptTellsARoleItsPlace(t *testing.T) {
	p := prompts(t, files{
		ConfName:     trio + "window expert pi none\ncard quick coder",
		SettingsName: "role.coder = { count = 2, owns = ['src/'] }\nrole.expert = { route = false, owns = [] }",
	})
	contains(t, p["specifier"], "goes to coder, once the person approves it.", "swarm done --task NAME", "route: quick", "The others: coder, QA, expert.")
	contains(t, p["coder-2"], "You are coder-2", "goes to QA.", "only: src/", "--back", "# Role: coder")
	contains(t, p["QA"], "your work ends the task", "BATCH")
	lacks(t, p["QA"], "returns to") // a plan's task does not
	contains(t, p["expert"], "off the route", "may not change any file", "# Role: expert")
}

func TestRolesThatCommitNothingAreNotToldTo(t *testing.T) {
	conf, settings, _ := Pack("conductor", "pi", "pi")
	content := files{ConfName: conf, SettingsName: settings}
	p := prompts(t, content)
	lacks(t, p["conductor"], "commit it", "--task", "MERGE_ONLY")
	lacks(t, p["critic"], "commit it", "--no-changes")
	contains(t, p["docs"], "commit it", "--no-changes")

	lead := prompts(t, files{ConfName: trio, SettingsName: "role.specifier.owns = []"})["specifier"]
	contains(t, lead, "--no-changes")

	content["swarmforge/roles/conductor.prompt"] = "Write a brief."
	contains(t, prompts(t, content)["conductor"], "commit it", "To start a task")
}

// Plain rework goes to the role before, which in the packs did not write the code.
func TestTestersSendFailuresToTheAuthor(t *testing.T) {
	p := prompts(t, files{ConfName: trio + "window tester pi tester"})
	for _, role := range []string{"QA", "tester"} {
		contains(t, p[role], "straight back to the role that wrote the code", "--to ROLE")
	}
}

func TestReviewersAreToldTheRanks(t *testing.T) {
	content := files{ConfName: "window coder pi master\nwindow reviewer pi reviewer"}
	p := prompts(t, content)
	contains(t, p["reviewer"], "Important", "Security:")
	lacks(t, p["coder"], "## Review")

	content[ReviewGuide] = "Blocking: Major"
	p = prompts(t, content)
	contains(t, p["reviewer"], ReviewGuide+" says")
	lacks(t, p["reviewer"], "Important")
}

func TestQualityLevels(t *testing.T) {
	at := func(quality string) string {
		return prompts(t, files{ConfName: trio, SettingsName: "quality = '" + quality + "'"})["specifier"]
	}
	lacks(t, at(Minimal), "Gherkin", "mutation")
	contains(t, at(Standard), "Gherkin", "covered")
	lacks(t, at(Standard), "mutation")
	contains(t, at("Maximum"), "Gherkin", "mutation", "property")
}

func TestProjectPrompts(t *testing.T) {
	content := files{
		ConfName:                     trio,
		"swarmforge/roles/qa.prompt": "\ufeffMy {{QA}}.\r\n",
		"swarmforge/constitution/articles/engineering.prompt": "My engineering.",
		"swarmforge/constitution/articles/style.prompt":       "My style.",
		"swarmforge/constitution/articles/workspace.prompt":   "",
		"swarmforge/constitution/articles/notes.txt":          "Not a prompt.",
	}
	qa := prompts(t, content)["QA"]
	contains(t, qa, "My engineering.\n\n## Handoffs", "My style.\n\nMy {{QA}}.\n")
	lacks(t, qa, "## Engineering", "## Workspace", "# Role", "Not a prompt")

	content["swarmforge/constitution.prompt"] = "My law."
	own := prompts(t, content)
	equal(t, "prompt", own["QA"], "My law.\n\nMy engineering.\n\nMy style.\n\nMy {{QA}}.\n")
	_, c := load(t, content)
	contains(t, c.WakeText(), "ready_for_next.sh")
}

// A built-in role may serve under a project's own constitution, whose agents use
// other names for the commands.
func TestBuiltinRolesNameNoHandoffCommand(t *testing.T) {
	for _, name := range builtinNames(rolesDir, promptExt) {
		lacks(t, builtinFile(rolesDir, name+promptExt), "swarm next", "swarm done")
	}
}

func TestUnusablePrompts(t *testing.T) {
	half := strings.Repeat("x", MaxPromptSize/2)
	for want, content := range map[string]files{
		"larger than the limit": {"swarmforge/roles/specifier.prompt": half + half + "x"},
		"over the limit":        {"swarmforge/roles/specifier.prompt": half, "swarmforge/constitution.prompt": half},
		"to another encoding":   {"swarmforge/roles/specifier.prompt": "a\x00b\x00"},
	} {
		content[ConfName] = trio
		root, c := load(t, content)
		if _, err := Prompt(root, c, c.Roles[0]); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
