package transcript

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"
	"unicode/utf16"

	"swarmforge/internal/text"
)

// Log is a file that may hold conversations held in the folders asked for.
type Log struct {
	Path string
	// Folders are the working folders that it may belong to.
	Folders []string
	// Filed is set if the CLI filed the log under the name of those folders.
	Filed bool
}

// Find lists the logs that may belong to the given working folders. Folders
// of logs that cannot be read are passed over, and named in the error.
func (s *Source) Find(folders []string) ([]Log, error) {
	home := s.home()
	if home == "" {
		return nil, nil
	}
	var logs []Log
	var errs []error
	index := map[string]int{}
	add := func(pattern string, folders []string, filed bool) {
		errs = append(errs, s.folders.glob(home, strings.Split(pattern, "/"), func(path string) {
			if i, ok := index[path]; ok {
				logs[i].Folders = slices.Concat(logs[i].Folders, folders)
				return
			}
			index[path] = len(logs)
			logs = append(logs, Log{Path: path, Folders: folders, Filed: filed})
		}))
	}
	for _, pattern := range s.spec.Files {
		if !strings.Contains(pattern, "{slug}") {
			add(pattern, folders, false)
			continue
		}
		for i, folder := range folders {
			add(strings.ReplaceAll(pattern, "{slug}", s.slug(folder)), folders[i:i+1], true)
		}
	}
	return logs, errors.Join(errs...)
}

// home returns the first of the CLI's homes whose variables are all set.
func (s *Source) home() string {
	for _, home := range s.spec.Homes {
		set := true
		home = os.Expand(home, func(name string) string {
			value := s.opts.Getenv(name)
			set = set && value != ""
			return value
		})
		if rest, ok := strings.CutPrefix(home, "~/"); ok {
			home = filepath.Join(s.opts.Getenv("HOME"), rest)
		}
		if set {
			return filepath.Clean(home)
		}
	}
	return ""
}

// slug returns a pattern for the name under which the CLI files a folder.
func (s *Source) slug(folder string) string {
	slug := s.dashes.ReplaceAllStringFunc(strings.TrimPrefix(folder, "/"), func(match string) string {
		// The CLIs are JavaScript, where an emoji is two characters.
		return strings.Repeat("-", len(utf16.Encode([]rune(match))))
	})
	rest := ""
	if limit := s.spec.Slug.Max; limit > 0 && len(slug) > limit {
		slug, rest = slug[:limit], "*"
	}
	return text.Glob(slug) + rest
}

// settleTime is how long after a change a folder's time stamp may still hide
// another, on the coarsest file systems.
const settleTime = 2 * time.Second

// listings remembers the entries of folders, so that looking again at one
// that has not changed costs a single stat.
type listings struct {
	mu   sync.Mutex
	dirs map[string]listing
}

type listing struct {
	changed time.Time
	entries []fs.DirEntry
}

// glob calls found for each path below dir that matches the pattern's parts.
// The part ** stands for any number of folders.
func (l *listings) glob(dir string, parts []string, found func(string)) error {
	if len(parts) == 0 {
		found(dir)
		return nil
	}
	part, rest := parts[0], parts[1:]
	if len(rest) > 0 && !strings.ContainsAny(part, `*?[\`) {
		return l.glob(dir+"/"+part, rest, found)
	}
	entries, err := l.list(dir)
	errs := []error{err}
	if part == "**" {
		errs = append(errs, l.glob(dir, rest, found))
		rest = parts
	}
	for _, e := range entries {
		if len(rest) > 0 && e.Type().IsRegular() || len(rest) == 0 && e.IsDir() || part == "**" && !e.IsDir() {
			continue
		}
		if ok, _ := filepath.Match(part, e.Name()); ok { // a bad pattern matches nothing
			if err := l.glob(dir+"/"+e.Name(), rest, found); err != nil {
				errs = append(errs, err)
			}
		}
	}
	return errors.Join(errs...)
}

func (l *listings) list(dir string) ([]fs.DirEntry, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	info, err := os.Stat(dir)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) || err == nil && !info.IsDir() {
		delete(l.dirs, dir)
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	if old, ok := l.dirs[dir]; ok && old.changed.Equal(info.ModTime()) {
		return old.entries, nil
	}
	settled := time.Since(info.ModTime()) > settleTime
	entries, err := os.ReadDir(dir)
	if err == nil && settled {
		if l.dirs == nil {
			l.dirs = map[string]listing{}
		}
		l.dirs[dir] = listing{info.ModTime(), entries}
	}
	return entries, err
}
