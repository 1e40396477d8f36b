package run

import (
	"fmt"
	"os"
	"path/filepath"
)

// Self returns the real path of the running program.
func Self() (string, error) {
	path, err := os.Executable()
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(path)
}

// Sibling returns the path of a program that is installed beside this one.
func Sibling(name string) (string, error) {
	self, err := Self()
	if err != nil {
		return "", err
	}
	path := filepath.Join(filepath.Dir(self), name)
	if _, err := os.Stat(path); err != nil {
		return "", fmt.Errorf("%s is missing beside %s; install all of swarm's programs in one folder", name, self)
	}
	return path, nil
}
