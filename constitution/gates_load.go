package constitution

import (
	"path/filepath"

	"swarmforge/internal/tomlfile"
)

// LoadGates returns the project-wide gates of the folder root, which needs
// neither a conf nor settings.
func LoadGates(root string) (Gates, error) {
	path := filepath.Join(SettingsDir(root), SettingsName)
	src, err := readSettings(root, path)
	if err != nil {
		return Gates{}, err
	}
	file, err := tomlfile.Parse(path, src)
	if err != nil {
		return Gates{}, err
	}
	gates := DefaultGates()
	err = file.Decode(&gates, "gates")
	return gates, err
}
