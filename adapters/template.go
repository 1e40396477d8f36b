package adapters

import (
	"cmp"
	"encoding/json"
	"errors"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"text/template"

	"swarmforge/internal/text"
)

// Template is a text/template over a Launch and the other members of vars.
type Template string

// UnmarshalText refuses a template with bad syntax.
func (t *Template) UnmarshalText(src []byte) error {
	*t = Template(src)
	_, err := t.parse()
	return err
}

func (t Template) parse() (*template.Template, error) {
	return template.New("adapter").Funcs(template.FuncMap{
		"quote": quote,
		"glob":  text.Glob,
		"url":   func(path string) string { return (&url.URL{Scheme: "file", Path: path}).String() },
		"builtin": func(name string) (string, error) {
			content, err := builtin.ReadFile("builtin/" + name)
			return string(content), err
		},
	}).Parse(string(t))
}

// quote joins parts into a string literal that both JSON and TOML read.
func quote(parts ...string) (string, error) {
	literal, err := json.Marshal(strings.Join(parts, ""))
	return strings.ReplaceAll(string(literal), "\x7f", `\u007f`), err // TOML alone bars DEL
}

// vars is what a Template sees.
type vars struct {
	Launch
	Command string // in launch.allow, the allowed command
	PID     int    // in signal.file, the agent's process
}

// Env returns a variable of the agent's environment.
func (v vars) Env(name string) string {
	if v.Environ == nil {
		return os.Getenv(name)
	}
	for _, entry := range slices.Backward(v.Environ) {
		if value, ok := strings.CutPrefix(entry, name+"="); ok {
			return value
		}
	}
	return ""
}

// Folder returns the folder that a variable names, or else one within the home folder.
func (v vars) Folder(variable, inHome string) string {
	return cmp.Or(v.Env(variable), filepath.Join(v.Env("HOME"), inHome))
}

// File returns one of the files that the launch has written.
func (v vars) File(name string) (string, error) {
	content, err := os.ReadFile(filepath.Join(v.StateDir, name))
	return string(content), err
}

// renderer expands templates and keeps their errors for the end.
type renderer struct {
	vars
	err error
}

func (r *renderer) one(t Template) string {
	if !strings.Contains(string(t), "{{") {
		return string(t)
	}
	var out strings.Builder
	parsed, err := t.parse()
	if err == nil {
		err = parsed.Execute(&out, r.vars)
	}
	r.err = errors.Join(r.err, err)
	return out.String()
}

// all leaves out the templates that expand to nothing.
func (r *renderer) all(templates []Template) []string {
	var out []string
	for _, t := range templates {
		if s := r.one(t); s != "" {
			out = append(out, s)
		}
	}
	return out
}
