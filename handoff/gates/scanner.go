package gates

import (
	"time"

	"swarmforge/constitution"
	"swarmforge/handoff/gates/scan"
	"swarmforge/internal/source"
	"swarmforge/internal/text"
)

// ScanTimeout bounds each answer of swarm-scan.
const ScanTimeout = 5 * time.Minute

// runScanner runs the gates that live in swarm-scan. If that cannot answer,
// they fail.
func (c *check) runScanner() {
	start, mode := time.Now(), c.Settings.Mode
	req := scan.Request{Dir: c.Dir}
	if mode.Secrets != constitution.GateOff {
		for _, a := range c.set.Additions {
			req.Secrets = append(req.Secrets, scan.File{Path: a.Path, Text: nearNew(a)})
		}
	}
	if mode.Syntax != constitution.GateOff {
		req.Syntax = c.toParse()
	}
	resp, err := c.Started.Ask(req)
	answer := func(id string, gate func() Result) func() Result {
		return func() Result {
			if err != nil {
				return found([]Finding{{ID: id, Reason: "cannot scan: " + err.Error(), Fix: "not a fault in your work; tell the person"}})
			}
			r := gate()
			r.Duration = time.Since(start)
			return r
		}
	}
	c.run(Secrets, mode.Secrets, answer("unscanned", func() Result { return c.judgeSecrets(resp.Secrets) }))
	c.run("syntax", mode.Syntax, answer("", func() Result { return judgeSyntax(req.Syntax, resp.Syntax) }))
}

// toParse lists the files whose syntax the role answers for.
func (c *check) toParse() []scan.File {
	var files []scan.File
	for _, f := range c.files {
		if textOf(f.Blob) == "" || f.ignored || f.fixture || source.IsVendored(f.Path) || source.IsDoc(f.Path) {
			continue
		}
		parsed := scan.File{Path: f.Path, Text: f.Blob.Text}
		for _, earlier := range f.Inherited {
			parsed.Earlier = append(parsed.Earlier, textOf(earlier))
		}
		files = append(files, parsed)
	}
	return files
}

func judgeSyntax(files []scan.File, faults []scan.Fault) Result {
	var r Result
	var unchecked []string
	for _, fault := range faults {
		path := files[fault.Index].Path
		if fault.Unchecked {
			unchecked = append(unchecked, path+" ("+fault.Message+")")
		} else {
			r.Findings = append(r.Findings, Finding{File: path, Line: fault.Line, Reason: fault.Message, Fix: "correct the syntax"})
		}
	}
	if len(unchecked) > 0 {
		r.Status, r.Missing, r.Note = Skipped, true, "not checked: "+text.List(unchecked, 3)
	}
	return r
}
