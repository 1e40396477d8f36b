package realcli

import (
	"embed"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"swarmforge/internal/mockmodel"
)

// home holds the settings of a user who has logged in to each CLI.
//
//go:embed all:home
var home embed.FS

func (b *Box) modelEnviron() []string {
	return []string{
		"PI_OFFLINE=1",
		"ANTHROPIC_BASE_URL=" + b.Model.URL, "ANTHROPIC_API_KEY=" + mockmodel.Key("claude"),
		"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1",
		"MOCK_CODEX_KEY=" + mockmodel.Key("codex"),
		"OPENCODE_DISABLE_MODELS_FETCH=1", "OPENCODE_DISABLE_AUTOUPDATE=1", "OPENCODE_DISABLE_DEFAULT_PLUGINS=1",
		"npm_config_offline=true", // or opencode retries an install for a minute
		"GOOGLE_GEMINI_BASE_URL=" + b.Model.URL, "GEMINI_API_KEY=" + mockmodel.Key("gemini"),
		"COPILOT_OFFLINE=true", "COPILOT_MODEL=mock-model",
		"COPILOT_PROVIDER_BASE_URL=" + b.Model.URL + "/v1", "COPILOT_PROVIDER_API_KEY=" + mockmodel.Key("copilot"),
	}
}

func (b *Box) writeHome() error {
	claudeKey := mockmodel.Key("claude")
	fill := strings.NewReplacer("$URL", b.Model.URL, "$PROJECT", b.Project,
		"$KEY_", mockmodel.Key(""), "$APPROVED", claudeKey[len(claudeKey)-20:])
	return fs.WalkDir(home, "home", func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		target := filepath.Join(b.Dir, path)
		if entry.IsDir() {
			return os.MkdirAll(target, 0o700)
		}
		content, err := home.ReadFile(path)
		if err != nil {
			return err
		}
		return os.WriteFile(target, []byte(fill.Replace(string(content))), 0o600)
	})
}
