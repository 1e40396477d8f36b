// Package scan talks to swarm-scan, the program that holds the analysers too
// heavy to link into swarm. It answers each Request in turn, in JSON.
package scan

// Program is the name under which the analysers are installed.
const Program = "swarm-scan"

// Version changes whenever an older program would misread a Request or Response.
const Version = 1

// Request lists the texts to look at.
type Request struct {
	Secrets []File `json:"secrets,omitempty"`
	Syntax  []File `json:"syntax,omitempty"`
	// Dir is the worktree, where compilers look for headers.
	Dir string `json:"dir,omitempty"`
	// Patterns asks for those of the rules for secrets.
	Patterns bool `json:"patterns,omitempty"`
}

// File is a text, and the path that says what kind it is.
type File struct {
	Path string `json:"path"`
	Text string `json:"text"`
	// Earlier versions excuse a syntax error if one of them has one too.
	Earlier []string `json:"earlier,omitempty"`
}

// Response holds what was found. Each Index counts in the Request's list.
type Response struct {
	Version  int      `json:"version"`
	Secrets  []Secret `json:"secrets,omitempty"`
	Syntax   []Fault  `json:"syntax,omitempty"`
	Patterns Patterns `json:"patterns,omitempty"`
}

// Secret is a value that looks like a credential.
type Secret struct {
	Index int    `json:"index"`
	Rule  string `json:"rule"`
	// Line and EndLine count from 1. They are 0, and Value is empty, for a file
	// that is known by its name alone.
	Line    int    `json:"line"`
	EndLine int    `json:"end_line"`
	Value   string `json:"value"`
}

// Fault is a syntax error or, if Unchecked, the reason why there is no verdict.
type Fault struct {
	Index     int    `json:"index"`
	Line      int    `json:"line,omitempty"`
	Message   string `json:"message"`
	Unchecked bool   `json:"unchecked,omitempty"`
}
