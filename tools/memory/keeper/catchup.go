package keeper

import (
	"cmp"
	"context"
	"errors"
	"runtime/debug"
	"slices"
	"strings"
	"time"

	"swarmforge/handoff"
	"swarmforge/internal/git"
	"swarmforge/internal/text"
	"swarmforge/tools/memory"
	"swarmforge/tools/memory/course"
	"swarmforge/tools/memory/learn"
	"swarmforge/tools/plan"
)

const (
	// lot is the number of yields that are stored together, which bounds the memory
	// that a long journal takes.
	lot = 500
	// longRead is the number of the journal's bytes that leave much garbage.
	longRead = 1 << 20
	// reasonWidth is what an outcome keeps of the reason for rework.
	reasonWidth = 200
	// maxSubjects is the number of commits' subjects that describe a task.
	maxSubjects = 8
	// changeWidth is what a task's entry keeps of its brief.
	changeWidth = 2000

	withheld = "(withheld: it held a secret)"
)

// A pass is one catching up with the journal. It shares nothing that changes.
type pass struct {
	team   *handoff.Team
	getenv func(string) string
	now    time.Time
}

// catchUp stores what the journal has gained, and derives the advice again. A
// crash only makes the next pass repeat it, since an entry is stored once.
func (k *pass) catchUp(ctx context.Context) error {
	p := k.team.Project
	h, err := readHistory(p)
	if err != nil {
		return err
	}
	start, w := h.Offset, memory.Writer{Root: p.Root}
	var pending []course.Yield
	var failure error
	flush := func() {
		if failure = cmp.Or(failure, ctx.Err()); failure == nil {
			failure = k.store(h, pending)
		}
		pending = nil
	}
	err = h.follow(p, func(y course.Yield) {
		if pending = append(pending, y); len(pending) == lot {
			flush()
		}
	})
	flush()
	if err = errors.Join(err, failure); err != nil {
		return err
	}
	if h.Offset-start > longRead {
		defer debug.FreeOSMemory() // the daemon lives on
	}
	if unfinished := h.Tracker.Unfinished(); len(h.Outcomes)+len(unfinished) > 0 {
		if err := w.Learn(h.Outcomes, unfinished, k.now); err != nil {
			return err
		}
	}
	if h.Offset > start {
		if err := h.save(p); err != nil {
			return err
		}
	}
	return w.Refresh()
}

// store keeps all of the yields that holds no secret.
func (k *pass) store(h *history, yields []course.Yield) error {
	k.describeTasks(yields)
	var entries []memory.Entry
	var outcomes []learn.Outcome
	var texts []string
	for _, y := range yields {
		entries, outcomes = append(entries, y.Entries...), append(outcomes, y.Outcomes...)
	}
	for _, e := range entries {
		texts = append(texts, e.Words())
	}
	for _, o := range outcomes {
		texts = append(texts, o.Reworks...)
	}
	secrets, err := FindSecrets(texts...)
	if err != nil {
		return err
	}
	for _, o := range outcomes {
		for i, reason := range o.Reworks {
			if o.Reworks[i] = text.Cut(reason, reasonWidth); secrets[reason] != "" {
				o.Reworks[i] = withheld
			}
		}
	}
	h.add(outcomes)
	entries = slices.DeleteFunc(entries, func(e memory.Entry) bool { return secrets[e.Words()] != "" || e.Check() != nil })
	if len(entries) > 0 {
		_, err = memory.Writer{Root: k.team.Project.Root}.Add(entries...)
	}
	for _, y := range yields {
		if y.Review != nil && err == nil {
			err = k.storeReview(*y.Review, h.Outcomes)
		}
	}
	return err
}

// describeTasks adds to each finished task's entry what its plan asked, which the
// journal does not hold, and what its commits did.
func (k *pass) describeTasks(yields []course.Yield) {
	var hashes []string
	for _, y := range yields {
		hashes = append(hashes, y.Commits...)
	}
	commits := memory.ReadCommits(git.Repo{Dir: k.team.Project.Root}, hashes)
	runs := map[string]*plan.Run{}
	for _, y := range yields {
		if len(y.Entries) > 0 && y.Entries[0].Kind == memory.Task {
			e := &y.Entries[0]
			name, id := plan.SplitName(e.Task)
			if runs[name] == nil && id != "" {
				runs[name], _ = plan.Load(k.team.Project, name) // without it, the commits must do
			}
			if r := runs[name]; r != nil && r.Plan.Task(id) != nil {
				e.Text = strings.TrimSuffix(e.Text, e.Task) + text.Cut(r.Plan.Task(id).Change, changeWidth)
			}
			subjects, files := commits.Describe(y.Commits)
			did := strings.Join(subjects[:min(len(subjects), maxSubjects)], "; ")
			e.Text, e.Files = cmp.Or(strings.TrimSpace(e.Text+"\n"+text.Cut(did, reasonWidth*maxSubjects)), e.Task), files
		}
	}
}
