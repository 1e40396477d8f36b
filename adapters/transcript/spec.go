package transcript

import (
	"cmp"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"

	"swarmforge/internal/text"
	"swarmforge/internal/tomlfile"
)

//go:embed *.toml
var builtin embed.FS

// maxSpec limits the size of a project's description of a CLI.
const maxSpec = 1 << 20

// ErrUnknown is wrapped by Load's error for a CLI whose logs nobody described.
var ErrUnknown = errors.New("its logs are not described")

// spec is a CLI's TOML file. docs/cost.md explains each key.
type spec struct {
	Like string `toml:"like"`

	Homes      []string   `toml:"homes"`
	Files      []string   `toml:"files"`
	Slug       slugRule   `toml:"slug"`
	Beside     besideRule `toml:"beside"`
	ParentPath string     `toml:"parent_in_path"`
	Query      string     `toml:"query"`
	EventQuery string     `toml:"event_query"`

	Time  string      `toml:"time"`
	Head  []headRule  `toml:"head"`
	Note  []noteRule  `toml:"note"`
	Usage []usageRule `toml:"usage"`

	Call      []eventRule `toml:"call"`
	Result    []eventRule `toml:"result"`
	RateLimit []eventRule `toml:"rate_limit"`
	Waits     []string    `toml:"waits"`
}

// slugRule turns a working folder into the name of its folder of logs.
type slugRule struct {
	Dashes string `toml:"dashes"` // what this pattern matches becomes a dash
	Max    int    `toml:"max"`    // a longer name is cut here, and ends in anything
}

// besideRule finds what a log leaves unsaid in a file of its folder or of one
// above. The first group of each pattern is the value.
type besideRule struct {
	File   string `toml:"file"`
	Folder string `toml:"folder"`
	Title  string `toml:"title"`
}

// when selects the lines that have these values at these paths.
type when map[string]string

// headRule finds what the first lines of a log say of their conversation.
type headRule struct {
	When    when   `toml:"when"`
	ID      string `toml:"id"`
	Folder  string `toml:"folder"`
	Title   string `toml:"title"`
	Parent  string `toml:"parent"`
	ForkOf  string `toml:"fork_of"`
	Started string `toml:"started"`
}

// noteRule finds values that hold for the lines after it.
type noteRule struct {
	When   when   `toml:"when"`
	Title  string `toml:"title"`
	Model  string `toml:"model"`
	Scope  string `toml:"scope"`
	ForkOf string `toml:"fork_of"`
}

// usageRule finds a response. Its counts are sums of paths below In.
type usageRule struct {
	When     when     `toml:"when"`
	Key      []string `toml:"key"`
	Scoped   bool     `toml:"scoped"`
	Model    string   `toml:"model"`
	Cost     string   `toml:"cost"`
	Fallback bool     `toml:"fallback"`
	Running  bool     `toml:"running"`

	In             string `toml:"in"`
	Input          string `toml:"input"`
	Output         string `toml:"output"`
	CacheRead      string `toml:"cache_read"`
	CacheWrite     string `toml:"cache_write"`
	CacheWriteHour string `toml:"cache_write_hour"`
}

// eventRule finds tool calls, their results or rate limits, by gjson paths.
type eventRule struct {
	When      when              `toml:"when"`
	Each      string            `toml:"each"`
	ID        string            `toml:"id"`
	Name      string            `toml:"name"`
	Arguments string            `toml:"arguments"`
	Failed    map[string]string `toml:"failed"`
}

// SpecFile returns where a project may describe a CLI's logs.
func SpecFile(project, agent string) string {
	return filepath.Join(project, "swarmforge", "adapters", agent+".transcript.toml")
}

// loadSpec returns the built-in description with the project's keys in place
// of its own.
func loadSpec(project, agent string) (spec, error) {
	path := SpecFile(project, agent)
	own, err := text.ReadFile(path, maxSpec)
	if errors.Is(err, fs.ErrNotExist) {
		if s, ok := builtinSpec(agent); ok {
			return s, nil
		}
		return spec{}, fmt.Errorf("%s: %w; add %s", agent, ErrUnknown, SpecFile("", agent))
	} else if err != nil {
		return spec{}, err
	}

	file, err := tomlfile.Parse(path, own)
	if err != nil {
		return spec{}, err
	}
	var like string
	if err := file.Decode(&like, "like"); err != nil {
		return spec{}, err
	}
	s, ok := builtinSpec(cmp.Or(like, agent))
	if !ok && like != "" {
		return spec{}, file.Errorf(tomlfile.Key{"like"}, "%q is not a built-in CLI%s", like, text.Suggest(like, Builtin()))
	}
	err = file.Decode(&s)
	return s, err
}

func builtinSpec(agent string) (s spec, ok bool) {
	src, err := builtin.ReadFile(agent + ".toml")
	return s, err == nil && tomlfile.Decode(agent, string(src), &s) == nil
}

// Builtin names the CLIs whose logs are described already.
func Builtin() []string {
	names, _ := fs.Glob(builtin, "*.toml") // the pattern is well formed
	for i, name := range names {
		names[i] = strings.TrimSuffix(name, ".toml")
	}
	return names
}
