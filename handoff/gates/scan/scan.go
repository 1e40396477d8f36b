// Package scan talks to swarm-scan, the program that holds the analysers too
// heavy to link into swarm. One process answers one Request, in JSON.
package scan

import (
	"encoding/json"
	"fmt"
	"io"
	"time"

	"swarmforge/internal/run"
)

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

// Session is a running swarm-scan that waits for its Request.
type Session struct {
	stdin *io.PipeWriter
	done  chan struct{}
	out   string
	err   error
}

// Start starts the program at path, or the one beside this one if path is
// empty, so that it warms up while the caller prepares the Request.
func Start(path string, timeout time.Duration) *Session {
	r, w := io.Pipe()
	s := &Session{stdin: w, done: make(chan struct{})}
	go func() {
		defer close(s.done)
		defer r.Close()
		if path == "" {
			if path, s.err = run.Sibling(Program); s.err != nil {
				return
			}
		}
		s.out, s.err = run.Cmd{Args: []string{path}, Stdin: r, Timeout: timeout}.Output()
	}()
	return s
}

// Ask sends the session's one Request and waits for the answer.
func (s *Session) Ask(req Request) (*Response, error) {
	_ = json.NewEncoder(s.stdin).Encode(req) // fails if the program did, which s.err tells
	s.Close()
	if s.err != nil {
		return nil, s.err
	}
	var resp Response
	if err := json.Unmarshal([]byte(s.out), &resp); err != nil || resp.Version != Version {
		return nil, fmt.Errorf("%s is from another version of swarm; install all of swarm's programs together", Program)
	}
	return &resp, nil
}

// Close ends the session. It is harmless after Ask.
func (s *Session) Close() {
	_ = s.stdin.Close() // never fails
	<-s.done
}
