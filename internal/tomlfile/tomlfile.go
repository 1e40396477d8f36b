// Package tomlfile decodes the TOML that people write, and reports every
// mistake in it as "name:LINE: cause; remedy".
package tomlfile

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/BurntSushi/toml"

	"swarmforge/internal/text"
)

// Decode parses src, which errors call name, and stores it in the value that v
// points to, as [File.Decode] does.
func Decode(name, src string, v any) error {
	f, err := Parse(name, src)
	if err != nil {
		return err
	}
	return f.Decode(v)
}

// Key is the path to a value. An element of an array of tables is named by its
// index from 0, as in Key{"task", "2", "id"}.
type Key = []string

// File is a document whose syntax is sound.
type File struct {
	name  string
	root  map[string]any
	lines func() map[string]int
}

// Parse checks the syntax of src, which errors call name.
func Parse(name, src string) (*File, error) {
	if err := checkCounts(src); err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	if line := garbled(src); line > 0 {
		return nil, &Error{name, line, text.ErrGarbled.Error()}
	}
	if line := tooDeep(src); line > 0 {
		return nil, &Error{name, line, fmt.Sprintf("keys or brackets are nested more than %d deep; flatten them", maxDepth)}
	}
	f := &File{name: name, lines: sync.OnceValue(func() map[string]int { return keyLines(src) })}
	if _, err := toml.Decode(src, &f.root); err != nil {
		if syntax, ok := errors.AsType[toml.ParseError](err); ok {
			return nil, &Error{name, syntax.Position.Line, syntax.Message +
				`; correct the TOML (each key once, as key = "text", a number, true or ["a", "b"])`}
		}
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return f, nil
}

// garbled returns the first line that has lost a character outside a comment, or 0.
func garbled(src string) int {
	line := 1
	for token := range tokens(src) {
		if i := text.Garbled(token); i >= 0 && token[0] != '#' {
			return line + strings.Count(token[:i], "\n")
		}
		line += strings.Count(token, "\n")
	}
	return 0
}

// Decode stores the value at key, or else the whole document, in the value that
// v points to. Fields are named by their toml tags, in any case.
//
// What the file does not set keeps its value, at any depth and in the entries
// of maps. A list is replaced whole. Maps, lists and pointers are copied before
// they change, so v may be a plain copy of shared defaults.
//
// The error joins one [*Error] for each unknown key and wrong type.
func (f *File) Decode(v any, key ...string) error {
	value, ok := f.lookup(key)
	if !ok {
		return nil
	}
	d := decoder{file: f}
	d.store(key, value, reflect.ValueOf(v).Elem())
	slices.SortStableFunc(d.problems, func(a, b *Error) int { return cmp.Compare(a.Line, b.Line) })
	errs := make([]error, len(d.problems))
	for i, p := range d.problems {
		errs[i] = p
	}
	return errors.Join(errs...)
}

// Has reports whether the file sets key, which must not pass through an array.
func (f *File) Has(key ...string) bool {
	_, ok := f.lookup(key)
	return ok
}

func (f *File) lookup(key Key) (value any, ok bool) {
	value = f.root
	for _, part := range key {
		table, _ := value.(map[string]any)
		if value, ok = find(table, part); !ok {
			return nil, false
		}
	}
	return value, true
}

// Line returns the line that sets key or, failing that, the nearest table
// around it. It is 1 if there is none.
func (f *File) Line(key ...string) int {
	for n := len(key); n > 0; n-- {
		if line, ok := f.lines()[lineKey(key[:n])]; ok {
			return line
		}
	}
	return 1
}

// Errorf returns an [*Error] at the line of key.
func (f *File) Errorf(key Key, format string, args ...any) error {
	return &Error{f.name, f.Line(key...), fmt.Sprintf(format, args...)}
}

// Error is a mistake on one line of a file.
type Error struct {
	File    string
	Line    int
	Message string // cause; remedy
}

func (e *Error) Error() string {
	return text.Plain(fmt.Sprintf("%s:%d: %s", e.File, e.Line, text.Cut(e.Message, 500)))
}
