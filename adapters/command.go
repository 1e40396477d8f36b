package adapters

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"swarmforge/internal/durable"
)

// MaxArgSize is the longest argument or variable that Linux passes to a program.
const MaxArgSize = 128<<10 - 1

// Launch is what one start of an agent depends on. All paths are absolute.
type Launch struct {
	Role, Title  string
	Dir, Root    string // the role's checkout, and the main one
	GitCommonDir string
	GitDir       string
	StateDir     string // the role's folder for generated files

	PromptFile   string // holds Prompt
	Prompt       string // the role's rules
	FirstMessage string // "" unless mail waits

	Conversation string
	Resume       bool

	Args  []string // the conf's
	Allow []string // prefixes of the commands that it may run unasked
	Path  string   // its PATH

	// Environ is the environment that it starts in; nil means this process's.
	Environ []string
}

// Command is a program to run in Launch.Dir, with no shell.
type Command struct {
	Args []string
	Env  []string // added to the environment
	// Conversation is Launch.Conversation, unless that id could not be used.
	Conversation string
	Resumed      bool
	// Prompted is true if Args hold a first message. Some CLIs take none on
	// resuming, and must be woken instead.
	Prompted bool
}

// LaunchSpec says how to start a CLI. Its arguments come in this order: those
// of the conversation, Args, Allow, Options by name, the conf's, Message.
type LaunchSpec struct {
	Args    []Template        `toml:"args"`
	Allow   []Template        `toml:"allow"` // repeated for each allowed command
	Options map[string]Option `toml:"options"`
	Message []Template        `toml:"message"` // given only with a first message

	Env   map[string]Template `toml:"env"`
	Files map[string]Template `toml:"files"` // by path within Launch.StateDir

	SystemPrompt bool `toml:"system_prompt"` // the above pass the role's rules
	Guarded      bool `toml:"guarded"`       // the above put each tool call to `swarm guard`
}

// Option is a group of arguments that depends on the conf's own.
type Option struct {
	Args   []Template `toml:"args"`
	When   []string   `toml:"when"`   // only if the conf has one of these words
	Unless []string   `toml:"unless"` // not if the conf has one of these words
}

func (o Option) applies(conf []string) bool {
	has := func(word string) bool {
		return slices.ContainsFunc(conf, func(arg string) bool {
			key, value, _ := strings.Cut(arg, "=")
			return word == key || word == value
		})
	}
	return (len(o.When) == 0 || slices.ContainsFunc(o.When, has)) && !slices.ContainsFunc(o.Unless, has)
}

// Command returns the command that starts the agent, and writes the files that
// it needs. A conversation with nothing saved is started instead of resumed.
func (a *Adapter) Command(l Launch) (Command, error) {
	if l.Conversation != "" && !IsID(l.Conversation) {
		return Command{}, fmt.Errorf("start %s: %q is not a conversation id", a.Name, l.Conversation)
	}
	r := &renderer{Launch: l}
	a.chooseConversation(r)
	var message []string
	if r.FirstMessage = a.firstMessage(r); r.FirstMessage != "" {
		message = r.all(a.Launch.Message)
	}
	c := Command{Args: append(a.arguments(r), message...), Conversation: r.Conversation, Resumed: r.Resume, Prompted: len(message) > 0}
	written := a.writeFiles(r) // first, since a variable may hold one
	for _, name := range slices.Sorted(maps.Keys(a.Launch.Env)) {
		if value := r.one(a.Launch.Env[name]); value != "" {
			c.Env = append(c.Env, name+"="+value)
		}
	}
	if err := errors.Join(written, r.err, c.checkSize()); err != nil {
		return Command{}, fmt.Errorf("start %s: %w", a.Name, err)
	}
	return c, nil
}

func (a *Adapter) arguments(r *renderer) []string {
	args := []string{a.Program}
	if r.Resume {
		args = append(args, r.all(a.Conversation.Resume)...)
	} else if r.Conversation != "" {
		args = append(args, r.all(a.Conversation.New)...)
	}
	args = append(args, r.all(a.Launch.Args)...)
	for _, r.Command = range r.Allow {
		args = append(args, r.all(a.Launch.Allow)...)
	}
	for _, name := range slices.Sorted(maps.Keys(a.Launch.Options)) {
		if option := a.Launch.Options[name]; option.applies(r.Args) {
			args = append(args, r.all(option.Args)...)
		}
	}
	return append(args, r.Args...)
}

func (a *Adapter) writeFiles(r *renderer) error {
	for name, content := range a.Launch.Files {
		if !filepath.IsLocal(name) || r.StateDir == "" {
			return fmt.Errorf("launch.files: %q is outside the role's folder; use a relative name", name)
		}
		if err := writeFile(filepath.Join(r.StateDir, name), r.one(content)); err != nil {
			return err
		}
	}
	return nil
}

func writeFile(path, content string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return durable.WriteCache(path, []byte(content))
}

func (c Command) checkSize() error {
	for _, s := range slices.Concat(c.Args, c.Env) {
		if len(s) > MaxArgSize {
			return fmt.Errorf("an argument of %d KB is over the system's limit of 128; shorten the role's prompt", len(s)>>10)
		}
	}
	return nil
}
