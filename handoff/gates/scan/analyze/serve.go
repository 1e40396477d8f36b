// Package analyze is the body of swarm-scan: gitleaks and the parsers. Nothing
// that is linked into swarm may import it.
package analyze

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"runtime"

	"github.com/zricethezav/gitleaks/v8/config"
	"golang.org/x/sync/errgroup"

	"swarmforge/handoff/gates/scan"
)

// Serve answers requests until its input ends.
func Serve(in io.Reader, out io.Writer) error {
	rules, err := loadSecretRules() // before reading: the caller is still busy with git
	if err != nil {
		return fmt.Errorf("load gitleaks' rules: %w", err)
	}
	for requests := json.NewDecoder(in); ; {
		var req scan.Request
		if err := requests.Decode(&req); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return fmt.Errorf("read the request: %w", err)
		}
		resp, err := answer(rules, req)
		if err == nil {
			err = json.NewEncoder(out).Encode(resp)
		}
		if err != nil {
			return err
		}
	}
}

func answer(rules config.ViperConfig, req scan.Request) (scan.Response, error) {
	resp := scan.Response{Version: scan.Version}
	if req.Patterns {
		resp.Patterns = patterns(rules)
	}
	var g errgroup.Group
	g.Go(func() (err error) { resp.Secrets, err = findSecrets(rules, req.Secrets); return err })
	g.Go(func() error { resp.Syntax = findFaults(req.Syntax, req.Dir); return nil })
	err := g.Wait()
	return resp, err
}

// each calls f for 0 to n-1, on every core.
func each(n int, f func(i int)) {
	var g errgroup.Group
	g.SetLimit(runtime.GOMAXPROCS(0))
	for i := range n {
		g.Go(func() error { f(i); return nil })
	}
	_ = g.Wait() // no call fails
}
