package transcript

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"regexp"
	"strings"
	"sync"

	"github.com/cespare/xxhash/v2"
)

// Options say whose logs to read.
type Options struct {
	// Project is the main checkout, which may hold descriptions of its own.
	Project string
	// Getenv finds HOME and the CLIs' own variables; nil means os.Getenv.
	Getenv func(string) string
	// SQLite is the path of swarm-sqlite; empty means beside this program.
	SQLite string
}

// Source is the logs of one CLI. It is safe for concurrent use.
type Source struct {
	opts    Options
	spec    spec
	grammar *grammar
	events  []eventFinder
	folders listings
	// heads holds the Conversation of each log that a Follower passed over, by
	// path, so that the next need not open it.
	heads sync.Map

	dashes, parentPath, besideFolder, besideTitle *regexp.Regexp
}

// Load returns the logs of the CLI that a conf calls agent.
func Load(agent string, opts Options) (*Source, error) {
	agent = strings.ToLower(agent)
	if opts.Getenv == nil {
		opts.Getenv = os.Getenv
	}
	spec, err := loadSpec(opts.Project, agent)
	if err != nil {
		return nil, err
	}
	s := &Source{opts: opts, spec: spec}
	if err := s.compile(); err != nil {
		return nil, fmt.Errorf("%s: %w", SpecFile(opts.Project, agent), err)
	}
	return s, nil
}

// Sources returns Load for one set of options, and loads each CLI once. It is
// for one goroutine.
func Sources(opts Options) func(agent string) (*Source, error) {
	type loaded struct {
		source *Source
		err    error
	}
	known := map[string]loaded{}
	return func(agent string) (*Source, error) {
		l, ok := known[agent]
		if !ok {
			l.source, l.err = Load(agent, opts)
			known[agent] = l
		}
		return l.source, l.err
	}
}

func (s *Source) compile() (err error) {
	if len(s.spec.Homes) == 0 || len(s.spec.Files) == 0 || len(s.spec.Usage) == 0 {
		return errors.New("homes, files and a [[usage]] rule are needed; docs/cost.md has an example")
	}
	for into, pattern := range map[**regexp.Regexp]string{
		&s.dashes: s.spec.Slug.Dashes, &s.parentPath: s.spec.ParentPath,
		&s.besideFolder: s.spec.Beside.Folder, &s.besideTitle: s.spec.Beside.Title,
	} {
		if *into, err = regexp.Compile(pattern); err != nil {
			return err
		}
	}
	if s.grammar, err = newGrammar(s.spec); err != nil {
		return err
	}
	s.events, err = newEventFinders(s.spec)
	return err
}

// Fingerprint changes when the same logs would be counted in another way.
func (s *Source) Fingerprint() uint64 {
	rules, _ := json.Marshal([]any{s.spec.Query, s.spec.Time, s.spec.Head, s.spec.Note, s.spec.Usage}) // strings and bools cannot fail
	return xxhash.Sum64(rules)
}
