package checkpoint

import (
	"errors"
	"io/fs"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"swarmforge/constitution"
	"swarmforge/handoff"
	"swarmforge/handoff/desk"
	"swarmforge/handoff/gates"
	"swarmforge/handoff/gates/scan"
	"swarmforge/internal/text"
)

// Review is a reviewing role's verdict, read from the words of its handoff.
type Review struct {
	Verdict  string    `json:"verdict"`
	Findings []Finding `json:"findings,omitempty"`
}

// The values of Review.Verdict.
const (
	Accepted = "accepted"
	Returned = "returned"
)

// Finding is a line or sentence of a review that opens with a rank, and those
// after it. Words before the first are a Finding without a rank.
type Finding struct {
	Rank string `json:"rank,omitempty"`
	Text string `json:"text"`
}

// securityRank opens the account of a security pass, under any ranking.
const securityRank = "Security"

func (f Finding) String() string { return strings.TrimPrefix(f.Rank+": ", ": ") + f.Text }

func (r *Review) hasSecurityPass() bool { return r.has(securityRank) }

func (r *Review) has(ranks ...string) bool {
	return slices.ContainsFunc(r.Findings, func(f Finding) bool { return slices.Contains(ranks, f.Rank) })
}

// review reads the verdict in a handoff, and says what is wrong with it.
func (c Checkpoint) review(in desk.Inspection, back bool) (*Review, []gates.Finding, error) {
	k, err := readRanking(c.Desk.Team.Project.Root)
	if err != nil {
		return nil, nil, err
	}
	words := in.Mail[0].Remark() // kept as evidence, also where the gates let a secret pass
	r := &Review{Verdict: Accepted, Findings: k.parse(new(scan.Censor).MaskerOf(words).Replace(words))}
	if back {
		r.Verdict = Returned
	}
	return r, k.faults(r, strings.Join(headers(in.Answers, handoff.Security), "; ")), nil
}

// ranking says which findings send work back, and which do not.
type ranking struct{ blocking, passing []string }

// readRanking returns the ranks that a project's REVIEW.md lists after
// "Blocking:" and "Non-blocking:", or without that file the built-in ones.
func readRanking(root string) (ranking, error) {
	guide, err := text.ReadFile(filepath.Join(root, constitution.ReviewGuide), constitution.MaxPromptSize)
	if errors.Is(err, fs.ErrNotExist) {
		return ranking{[]string{"Important"}, []string{"Nit", "Pre-existing"}}, nil
	}
	var k ranking
	for _, f := range (ranking{blocking: []string{"Blocking", "Non-blocking"}}).parse(guide) {
		line, _, _ := strings.Cut(f.Text, "\n")
		for rank := range strings.SplitSeq(line, ",") {
			switch rank = strings.Trim(rank, markup+"."); {
			case rank == "":
			case f.Rank == "Blocking":
				k.blocking = append(k.blocking, rank)
			case f.Rank == "Non-blocking":
				k.passing = append(k.passing, rank)
			}
		}
	}
	return k, err
}

// markup is what Markdown may put around a rank.
const markup = " \t*_`#>-[]"

// parse splits a review into its findings.
func (k ranking) parse(words string) []Finding {
	ranks := slices.Concat(k.blocking, k.passing, []string{securityRank})
	findings := []Finding{{}}
	for rest := words; rest != ""; {
		end := len(rest)
		if at := clauseEnd().FindStringIndex(rest); at != nil {
			end = at[1]
		}
		clause := rest[:end]
		rest = rest[end:]
		label, after, labelled := strings.Cut(clause, ":")
		label = strings.Trim(strings.TrimLeft(label, markup+"0123456789.)"), markup)
		if i := slices.IndexFunc(ranks, func(rank string) bool { return strings.EqualFold(rank, label) }); labelled && i >= 0 {
			findings = append(findings, Finding{ranks[i], strings.TrimLeft(after, " \t*")})
		} else {
			findings[len(findings)-1].Text += clause
		}
	}
	for i, f := range findings {
		findings[i].Text = strings.TrimSpace(strings.TrimSuffix(f.Text, `\n`))
	}
	return slices.DeleteFunc(findings, func(f Finding) bool {
		return f == Finding{} || f.Rank != securityRank && nothing().MatchString(f.Text)
	})
}

var (
	// clauseEnd matches what a rank may follow. An agent's shell leaves \n as it is
	// typed, and the digit and dot that number a finding end no sentence.
	clauseEnd = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\n|\\n|; |[^\d]\. |\S\S\d\. `) })
	// nothing matches the text of "Important: none", which reports no finding.
	nothing = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)^(none( found| left| remaining)?|no findings|n/a)[.;]*$`)
	})
)

// faults returns the ways in which a verdict goes against its findings. Words
// without a rank that send work back count as blocking. security gives the
// reasons for a security pass, if one is wanted.
func (k ranking) faults(r *Review, security string) []gates.Finding {
	blocking := strings.Join(k.blocking, " or ")
	switch blocks := r.has(k.blocking...); {
	case r.Verdict == Returned && len(k.blocking) > 0 && !blocks && r.has(k.passing...) && !r.has("", securityRank):
		return []gates.Finding{{Reason: "only " + blocking + " findings send work back", Fix: "hand it on, with these findings in --note"}}
	case r.Verdict == Returned:
	case blocks:
		return []gates.Finding{{Reason: "work cannot go on with a finding ranked " + blocking, Fix: "send it back with --back, or leave out what you have fixed"}}
	case security != "" && !r.hasSecurityPass():
		return []gates.Finding{{
			Reason: "a security pass is wanted for " + security,
			Fix:    `check inputs, access and secrets there, then end your --note with "Security: WHAT YOU FOUND"`,
		}}
	}
	return nil
}
