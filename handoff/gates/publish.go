package gates

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"swarmforge/handoff/gates/scan"
	"swarmforge/internal/durable"
	"swarmforge/internal/text"
)

const (
	// maxFindings bounds a gate's findings, and maxListed the other lists in a
	// Report. Its log has them whole.
	maxFindings = 500
	maxListed   = 100
	// maxReason bounds a finding's reason, in characters.
	maxReason = 400
)

// hide notes a value that must appear nowhere in a report or a log.
func (c *check) hide(value string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.secrets = append(c.secrets, value)
}

// publish masks the report, writes it and the commands' output to disk, and
// cuts its lists to size. Nothing reaches the disk unmasked.
func (c *check) publish(report *Report) error {
	mask, err := c.masker(report)
	var errs []error
	for i := range report.Gates {
		r := &report.Gates[i]
		if err != nil && r.output != "" {
			r.output = "The output is withheld, as it could not be searched for secrets: " + err.Error()
		}
		r.Note = mask.Replace(r.Note)
		slices.SortStableFunc(r.Findings, func(a, b Finding) int { return cmp.Compare(rank(a), rank(b)) })
		for k, f := range r.Findings {
			r.Findings[k].Reason = text.Cut(mask.Replace(f.Reason), maxReason)
		}
		if r.key == "" || r.Reused {
			continue
		}
		if r.output != "" {
			output := mask.Replace(r.output)
			r.Log, r.Tail, r.output = c.store.path(r.Name+".log"), gist(output, len(r.Findings) > 0), ""
			errs = append(errs, durable.WriteCache(r.Log, []byte(output)))
		}
		errs = append(errs, c.withholdPatch(r, mask), c.store.save(*r))
	}
	report.Log = c.store.path("report.txt")
	errs = append(errs, durable.WriteCache(report.Log, []byte(report.String())))

	for i, r := range report.Gates {
		kept := min(len(r.Findings), maxFindings)
		report.Gates[i].Findings, report.Gates[i].Omitted = r.Findings[:kept], len(r.Findings)-kept
	}
	report.Diff.Paths, report.Unscanned, report.Exports = listed(report.Diff.Paths), listed(report.Unscanned), listed(report.Exports)
	return errors.Join(errs...)
}

func listed[T any](items []T) []T { return items[:min(len(items), maxListed)] }

func rank(f Finding) int {
	if f.Advisory {
		return 1
	}
	return 0
}

// masker returns what replaces every secret in the role's commits and in the
// commands' output, which may print one from the environment.
func (c *check) masker(report *Report) (*strings.Replacer, error) {
	var req scan.Request
	for _, r := range report.Gates {
		said := []string{r.output}
		for _, f := range r.Findings {
			said = append(said, f.Reason)
		}
		if all := strings.Join(said, "\n"); r.key != "" && all != "" {
			req.Secrets = append(req.Secrets, scan.File{Path: "output", Text: all})
		}
	}
	var err error
	if len(req.Secrets) > 0 {
		var resp *scan.Response
		if resp, err = c.Started.Ask(req); err == nil {
			for _, s := range resp.Secrets {
				c.hide(s.Value)
			}
		}
	}
	return scan.Masker(c.secrets), err
}

// withholdPatch removes a patch that holds a secret, since masked it would not apply.
func (c *check) withholdPatch(r *Result, mask *strings.Replacer) error {
	if r.Name != "fix" || len(r.Findings) == 0 {
		return nil
	}
	patch, _ := os.ReadFile(c.store.path(fixPatch)) // there may be none
	if mask.Replace(string(patch)) == string(patch) {
		return nil
	}
	r.Findings[0].Fix = fmt.Sprintf("run `%s` on those files and commit", c.Settings.Fix)
	return os.Remove(c.store.path(fixPatch))
}
