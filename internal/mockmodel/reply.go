package mockmodel

import (
	"net/http"
	"strings"
	"time"
)

// Reply is the model's answer. It makes at most one tool call: Shell, Write
// or Call. With none, it ends the turn.
type Reply struct {
	Text string

	Shell string // run by the CLI's own shell tool
	// Escalate has codex ask the person to run Shell outside its sandbox.
	Escalate bool
	Write    *File // created by the CLI's own editing tool
	Call     *Call

	// Status, if set, makes the reply an HTTP error. Text is its message or,
	// if it is JSON, its whole body.
	Status int
	Header http.Header

	// The reply waits for Delay, then for Hold to close or deliver.
	Delay time.Duration
	Hold  <-chan struct{}

	Usage *Usage // default: numbers that differ in each field and reply
}

// File is a new file and its content. Some CLIs need Path to be absolute.
type File struct{ Path, Content string }

// Call is a call of any tool by name.
type Call struct {
	Name  string
	Input map[string]any
}

// Usage counts a reply's tokens. No token is in two fields; each wire adds
// them up in its own way. Gemini's has no cache writes, so none are served.
type Usage struct{ Input, Output, CacheRead, CacheWrite, Reasoning int }

func (u Usage) prompt() int     { return u.Input + u.CacheRead + u.CacheWrite }
func (u Usage) completion() int { return u.Output + u.Reasoning }

// Total is the number of tokens of all kinds.
func (u Usage) Total() int { return u.prompt() + u.completion() }

// toolset names one CLI's tools and their parameters.
type toolset struct {
	shell, command       string
	describe             bool // the shell tool requires a description
	write, path, content string
}

func toolsOf(cli string) toolset {
	return map[string]toolset{
		"pi":       {"bash", "command", false, "write", "path", "content"},
		"claude":   {"Bash", "command", false, "Write", "file_path", "content"},
		"codex":    {shell: "exec_command", command: "cmd"},
		"opencode": {"bash", "command", true, "write", "filePath", "content"},
		"gemini":   {"run_shell_command", "command", false, "write_file", "file_path", "content"},
		"copilot":  {"bash", "command", true, "create", "path", "file_text"},
	}[cli]
}

// call returns the reply's tool call in a CLI's own terms, or nil.
func (r Reply) call(cli string) *Call {
	tools := toolsOf(cli)
	switch {
	case r.Write != nil && tools.write == "":
		return Reply{Shell: r.Write.patch()}.call(cli)
	case r.Write != nil:
		return &Call{tools.write, object{tools.path: r.Write.Path, tools.content: r.Write.Content}}
	case r.Shell == "":
		return r.Call
	}
	input := object{tools.command: r.Shell}
	if tools.describe {
		input["description"] = "Run a command"
	}
	if r.Escalate && cli == "codex" {
		input["sandbox_permissions"], input["justification"] = "require_escalated", "It needs more access."
	}
	return &Call{tools.shell, input}
}

// patch returns a command that codex hands to its own patch tool.
func (f File) patch() string {
	lines := strings.ReplaceAll(strings.TrimSuffix(f.Content, "\n"), "\n", "\n+")
	return "apply_patch <<'PATCH'\n*** Begin Patch\n*** Add File: " + f.Path + "\n+" + lines + "\n*** End Patch\nPATCH"
}
