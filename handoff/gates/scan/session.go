package scan

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"swarmforge/internal/run"
)

// Session is a running swarm-scan. It ends with Close, or with this process.
type Session struct {
	timeout           time.Duration
	process           *run.Process
	requests, answers *os.File
	stderr            strings.Builder
	err               error // once set, the answer to every Request
}

// Start starts the program at path, or the one beside this one if path is
// empty, so that it warms up while the caller prepares a Request. The timeout
// is for each answer.
func Start(path string, timeout time.Duration) *Session {
	s := &Session{timeout: timeout}
	s.err = s.start(path)
	return s
}

func (s *Session) start(path string) (err error) {
	if path == "" {
		if path, err = run.Sibling(Program); err != nil {
			return err
		}
	}
	var stdin, stdout *os.File
	if stdin, s.requests, err = os.Pipe(); err != nil {
		return err
	}
	defer stdin.Close()
	if s.answers, stdout, err = os.Pipe(); err != nil {
		return err
	}
	defer stdout.Close()
	s.process, err = run.Cmd{Args: []string{path}, Stdin: stdin, Stdout: stdout, Stderr: &s.stderr}.Start()
	return err
}

// Ask sends a Request and waits for the answer.
func (s *Session) Ask(req Request) (*Response, error) {
	if s.err != nil {
		return nil, s.err
	}
	deadline := time.Now().Add(s.timeout)
	_, _ = s.requests.SetDeadline(deadline), s.answers.SetDeadline(deadline) // a pipe takes one
	_ = json.NewEncoder(s.requests).Encode(req)                              // if that fails, no answer comes
	var resp Response
	err := json.NewDecoder(s.answers).Decode(&resp)
	if err == nil && resp.Version == Version {
		return &resp, nil
	}
	s.Close()
	switch ended := s.process.Wait(); {
	case errors.Is(err, os.ErrDeadlineExceeded):
		s.err = fmt.Errorf("%s: %w", Program, run.ErrTimeout)
	case errors.Is(err, io.EOF) && ended != nil:
		s.err = errors.New(strings.TrimSpace(ended.Error() + " " + s.stderr.String()))
	default:
		s.err = fmt.Errorf("%s is from another version of swarm; install all of swarm's programs together", Program)
	}
	return nil, s.err
}

// Close ends the session.
func (s *Session) Close() {
	_, _ = s.requests.Close(), s.answers.Close() // either may be nil, or closed
	if s.process != nil {
		s.process.Kill()
	}
}
