package constitution

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"swarmforge/internal/text"
)

// The project's files, from the top of its main checkout.
const (
	ConfName     = "swarmforge.conf"
	SettingsName = "swarmforge.toml"

	projectDir = "swarmforge"
)

// Input past these limits is refused.
const (
	MaxConfSize     = 256 << 10
	MaxLineSize     = 16 << 10 // of the conf
	MaxSettingsSize = 256 << 10
	// MaxPromptSize bounds each prompt file and each assembled prompt. It fits
	// in one argument of a command, which Linux holds to 128 KB.
	MaxPromptSize = 120 << 10
	// MaxRoles counts each member of a pool.
	MaxRoles = 512
	// MaxNameLength bounds the names of roles, worktrees and cards.
	MaxNameLength = 48
)

// ErrNoConf is wrapped by the error for a folder that has no conf.
var ErrNoConf = errors.New("no " + ConfName)

// Find returns the path of the conf of the project in root.
func Find(root string) (string, error) {
	if info, err := os.Stat(root); missing(err) || err == nil && !info.IsDir() {
		return "", fmt.Errorf("%s: no such folder; give the path of your project", root)
	}
	var found []string
	for _, dir := range confDirs(root) {
		path := filepath.Join(dir, ConfName)
		if _, err := os.Lstat(path); err == nil {
			found = append(found, path)
		} else if !missing(err) {
			return "", err
		}
	}
	switch len(found) {
	case 0:
		return "", fmt.Errorf("%w in %s; run `swarm init` there to write one", ErrNoConf, root)
	case 1:
		return found[0], nil
	}
	return "", fmt.Errorf("both %s and %s exist; keep one and remove the other", found[0], found[1])
}

// SettingsDir returns the folder where the project in root keeps its settings,
// which is root itself if it has none.
func SettingsDir(root string) string {
	if dir := filepath.Join(root, projectDir); exists(filepath.Join(dir, SettingsName)) {
		return dir
	}
	return root
}

func confDirs(root string) []string {
	return []string{filepath.Clean(root), filepath.Join(root, projectDir)}
}

// readSettings returns the settings beside the conf, or nothing. Settings in the
// other place are an error, lest their gates and approvals be passed over.
func readSettings(root, confPath string) (string, error) {
	path := filepath.Join(filepath.Dir(confPath), SettingsName)
	for _, dir := range confDirs(root) {
		if other := filepath.Join(dir, SettingsName); other != path && exists(other) {
			return "", fmt.Errorf("%s is not beside the conf; move its settings to %s", other, path)
		}
	}
	if !exists(path) {
		return "", nil
	}
	return text.ReadFile(path, MaxSettingsSize)
}

// promptFiles maps the lower-case name of each prompt in one of the project's
// folders to its path, so that case counts on no file system.
func promptFiles(root, dir string) (map[string]string, error) {
	dir = filepath.Join(root, projectDir, dir)
	entries, err := os.ReadDir(dir)
	if err != nil && !missing(err) {
		return nil, err
	}
	files := map[string]string{}
	for _, e := range entries {
		name, ok := strings.CutSuffix(strings.ToLower(e.Name()), promptExt)
		if !ok || strings.HasPrefix(name, ".") {
			continue
		}
		path := filepath.Join(dir, e.Name())
		if files[name] != "" {
			return nil, fmt.Errorf("%s and %s differ only by case; remove one", files[name], path)
		}
		files[name] = path
	}
	return files, nil
}

// misnamed returns the settings, adapters and prompts to whose names an editor
// has added .txt, as Notepad does unseen.
func misnamed(root string) (names []string) {
	for _, pattern := range []string{
		SettingsName,
		filepath.Join(projectDir, SettingsName),
		filepath.Join(projectDir, "adapters", "*.toml"),
		filepath.Join(projectDir, constitutionName+promptExt),
		filepath.Join(projectDir, articlesDir, "*"+promptExt),
		filepath.Join(projectDir, rolesDir, "*"+promptExt),
	} {
		found, _ := fs.Glob(os.DirFS(root), pattern+".txt") // fails only for a bad pattern
		names = append(names, found...)
	}
	return names
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return !missing(err)
}

func missing(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)
}
