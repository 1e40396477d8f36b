package gates

import (
	"encoding/json"
	"errors"
	"net/url"
	"strings"
)

type sarifRun struct {
	Tool struct {
		Driver struct {
			Rules []struct {
				ID                   string
				DefaultConfiguration struct{ Level string }
			}
		}
	}
	Results []struct {
		RuleID, Level, Kind string
		Message             struct{ Text string }
		Suppressions        []struct{ Status string }
		Locations           []struct {
			PhysicalLocation struct {
				ArtifactLocation struct{ URI string }
				Region           struct{ StartLine int }
			}
		}
	}
}

// readSARIF returns a tool's results. Only those of level "error" block.
func readSARIF(read func() (string, error), w workspace) ([]Finding, error) {
	data, err := read()
	if err != nil {
		return nil, err
	}
	var log struct{ Runs []sarifRun }
	if err := json.Unmarshal([]byte(data), &log); err != nil {
		return nil, err
	}
	if log.Runs == nil {
		return nil, errors.New(`it has no "runs"`)
	}
	var findings []Finding
	for _, run := range log.Runs {
		findings = append(findings, run.findings(w)...)
	}
	return findings, nil
}

func (run sarifRun) findings(w workspace) []Finding {
	levels := map[string]string{}
	for _, rule := range run.Tool.Driver.Rules {
		levels[rule.ID] = rule.DefaultConfiguration.Level
	}
	var findings []Finding
	for _, r := range run.Results {
		if r.Level == "" {
			r.Level = levels[r.RuleID]
		}
		suppressed := len(r.Suppressions) > 0 && r.Suppressions[0].Status != "rejected"
		if suppressed || r.Level == "none" || r.Kind != "" && r.Kind != "fail" {
			continue
		}
		f := Finding{Rule: r.RuleID, Reason: r.Message.Text, Fix: "correct it", Advisory: r.Level != "error"}
		if len(r.Locations) > 0 {
			at := r.Locations[0].PhysicalLocation
			f.File, f.Line = strings.TrimPrefix(at.ArtifactLocation.URI, "file://"), at.Region.StartLine
			if plain, err := url.PathUnescape(f.File); err == nil {
				f.File = plain
			}
			f.File = w.relative(f.File)
		}
		findings = append(findings, f)
	}
	return findings
}
