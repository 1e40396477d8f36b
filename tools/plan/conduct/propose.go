package conduct

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"swarmforge/handoff"
	"swarmforge/handoff/post"
	"swarmforge/internal/refusal"
	"swarmforge/tools/plan"
)

// Requests that the conductor answers, and what each takes.
const (
	OpStart  = "plan-start"  // a plan.Plan; if one of its name is open, this is an edit
	OpReview = "plan-review" // a Review
	OpAdd    = "plan-add"    // an Addition
	OpDrop   = "plan-drop"   // the name of a plan or of its task
	OpClose  = "plan-close"  // a Closing
)

// Critic is the role that sees a plan, or an agent's edit of one, first, where a swarm has it.
const Critic = "critic"

// The critic's verdicts.
const (
	Approved      = "approved"
	NeedsRevision = "revise"
	Rejected      = "rejected"
)

const (
	// maxRevisions is how often the critic may send a plan back.
	maxRevisions = 2
	// maxInline is the most bytes of a plan that the critic's note holds.
	maxInline = 16 << 10
)

// Review is the critic's verdict on a plan.
type Review struct{ Plan, Verdict, Reason string }

func (c *Conductor) handleProposals() {
	post.Handle(c.office, OpStart, post.Anyone, c.start)
	post.Handle(c.office, OpReview, post.Anyone, c.review)
	post.Handle(c.office, OpAdd, post.Anyone, c.add)
	post.Handle(c.office, OpDrop, post.PersonOnly, c.drop)
	post.Handle(c.office, OpClose, post.PersonOnly, c.close)
	c.office.Deciders = append(c.office.Deciders, c.decide)
}

func (c *Conductor) start(by string, p plan.Plan) (said string, err error) {
	for i := range p.Tasks {
		p.Tasks[i].AddedBy = ""
	}
	if err := p.Check(c.team.Config); err != nil {
		return "", err
	}
	r := c.run(p.Name)
	if r == nil {
		if r, err = c.create(by, p); err != nil {
			return "", err
		}
		defer func() {
			if r.Proposal == nil && len(r.Plan.Tasks) == 0 { // it failed before there was anything to run
				c.forget(r)
			}
		}()
	}
	revised, err := r.Revise(p, c.team.Config)
	if err != nil {
		return "", err
	}
	old, next := r.Proposal, &plan.Proposal{Plan: p, By: by}
	if old != nil {
		next.Revisions = old.Revisions
	}
	critics, _ := c.team.Pool(Critic) // there may be none
	switch {
	case old != nil && old.By == by && old.Plan.Digest() == p.Digest():
		return fmt.Sprintf("%s is unchanged, and %s.", p.Name, old.Stage), nil
	case revised.Digest() == r.Plan.Digest():
		if said = r.withCaveats(p.Name+" is unchanged.", &p); old != nil && (by == old.By || by == handoff.Person) {
			r.Proposal, said = nil, said+" The edit that was proposed is withdrawn."
		}
	case len(critics) > 0 && (len(r.Plan.Tasks) == 0 || by != handoff.Person): // the person's edit may be urgent
		said, err = c.askCritic(r, next, critics[0])
	default:
		r.Proposal = next
		said, err = c.passCritic(r)
	}
	return c.answer(r, said, err)
}

// answer stores a request's change of a charter, and passes on what is to be said.
func (c *Conductor) answer(r *run, said string, err error) (string, error) {
	if err != nil {
		return "", err
	}
	r.amended = true
	return said, c.settle(r)
}

// create opens the run of a new plan, from where the person's checkout stands.
func (c *Conductor) create(by string, p plan.Plan) (*run, error) {
	branch := handoff.PlanBranch(p.Name)
	// A ref cannot be both a file and a folder.
	taken, err := c.repo.Output("for-each-ref", "--format=%(refname:lstrip=2)", handoff.PlanRef(p.Name), "refs/heads/swar[m]")
	if err != nil {
		return nil, err
	}
	if taken != "" {
		return nil, refusal.Errorf("the branch %s is in the way of %s; rename it, or give the plan another name", strings.Fields(taken)[0], branch)
	}
	charter := plan.Charter{Plan: plan.Plan{Name: p.Name}, By: by, Started: c.office.Now()}
	if charter.Base, err = c.repo.Head(); err != nil {
		return nil, err
	}
	if charter.Onto, err = c.repo.Branch(); err != nil {
		return nil, err
	}
	charter.Since = c.book.Offset
	r := &plan.Run{Charter: charter, Records: map[string]*plan.Record{}}
	for _, left := range []string{plan.ClosedFile, plan.ProgressFile} { // by a closed plan of this name
		if err := os.Remove(plan.Path(c.team.Project, p.Name, left)); err != nil && !os.IsNotExist(err) {
			return nil, err
		}
	}
	return c.adopt(r), nil
}

func (c *Conductor) askCritic(r *run, p *plan.Proposal, critic *handoff.Member) (string, error) {
	name, shown := p.Plan.Name, r.DescribeProposal(&p.Plan)
	if len(shown) > maxInline {
		shown = fmt.Sprintf("Read the plan with `swarm plan show %s --briefs`.\n", name)
	}
	what := "plan"
	if len(r.Plan.Tasks) > 0 {
		what = "edit of a running plan"
	}
	body := fmt.Sprintf("Judge this %s: `swarm plan review %s %s|%s|%s \"REASON\"`\n%s", what, name, Approved, NeedsRevision, Rejected, shown)
	note := handoff.NewNote(handoff.Swarm, []string{critic.Name}, body).Set(handoff.Task, name).Set(handoff.Checkout, r.surveyed)
	mail, err := c.send(&r.notes, note)
	if err != nil {
		return "", err
	}
	p.Stage, p.Mail, r.Proposal = plan.InReview, mail, p
	return name + " goes to the critic first; you will be told if it must change.", nil
}

// passCritic moves on a proposal that the critic has no more say in.
func (c *Conductor) passCritic(r *run) (string, error) {
	if r.Proposal.By == handoff.Person {
		return c.accept(r, r.Proposal.Plan)
	}
	r.Proposal.Stage, r.Proposal.Mail = plan.Unapproved, ""
	return r.Plan.Name + " waits for the person's approval.", nil
}

func (c *Conductor) review(from string, v Review) (string, error) {
	r := c.run(v.Plan)
	if r == nil || r.Proposal == nil || r.Proposal.Stage != plan.InReview {
		return "", refusal.Errorf("no plan named %.40q waits for a verdict; check the name, or if it needs none, run `swarm done`", v.Plan)
	}
	p := r.Proposal
	if note := c.book.Role(from).Mail[p.Mail]; note == nil || !note.Taken {
		return "", refusal.Errorf("a verdict is for the critic that holds the plan's newest version; run `swarm done`, or as the person `swarm approve %s`", v.Plan)
	}
	var err error
	switch {
	case v.Verdict == Approved:
		p.Remark = strings.TrimSpace("The critic approved it. " + v.Reason)
		_, err = c.passCritic(r)
	case v.Verdict == NeedsRevision && p.Revisions < maxRevisions:
		p.Revisions++
		err = c.sendBack(r, plan.InRevision, "The critic asks for a revision: "+v.Reason)
	case v.Verdict == NeedsRevision:
		err = c.sendBack(r, plan.Rejected, fmt.Sprintf("After %d revisions the critic still objects: %s", maxRevisions, v.Reason))
	default:
		err = c.sendBack(r, plan.Rejected, "The critic rejected it: "+v.Reason)
	}
	return c.answer(r, "Recorded. Run `swarm done`.", err)
}

// sendBack returns a proposal to its author. A rejection wakes no agent, since
// it is for the person to say what comes next.
func (c *Conductor) sendBack(r *run, stage plan.Stage, remark string) (err error) {
	p := r.Proposal
	if p.Stage, p.Remark, p.Mail = stage, remark, ""; p.By == handoff.Person {
		return nil
	}
	if stage == plan.Rejected {
		_, err = c.send(&r.notes, handoff.NewAside(handoff.Swarm, p.By, "Plan "+r.Plan.Name+": "+remark).Set(handoff.Quiet, "true"))
		return err
	}
	body := fmt.Sprintf("Plan %s: %s\nEdit its file, and run `swarm plan start FILE` again.", r.Plan.Name, remark)
	p.Mail, err = c.send(&r.notes, handoff.NewNote(handoff.Swarm, []string{p.By}, body).Set(handoff.Task, r.Plan.Name))
	return err
}

// unanswered hands the person a proposal whose note was finished with nothing done.
func (r *run) unanswered(role string) {
	p := r.Proposal
	if p.Mail, r.amended = "", true; p.Stage == plan.InReview {
		p.Stage, p.Remark = plan.Unapproved, role+" gave no verdict."
	} else {
		p.Stage, p.Remark = plan.Rejected, p.Remark+" It was not revised."
	}
}

// decide takes the person's verdict on a proposal or a pause.
func (c *Conductor) decide(v post.Verdict, approved bool) (said string, err error) {
	r := c.run(v.Task)
	if r == nil {
		return "", nil
	}
	switch proposed := r.Proposed(); {
	case approved && v.Commit == "" && r.PauseComesFirst():
		r.Pause, r.advanced = 0, true
		return v.Task + " goes on.", c.settle(r)
	case proposed == nil && r.Stage() != plan.Paused:
		return "", nil
	case proposed == nil && !approved:
		return "", refusal.Errorf("%s is paused and stays so; edit it with `swarm plan start FILE`, or end it with `swarm plan drop %[1]s`", v.Task)
	case approved && (proposed == nil || v.Commit != proposed.Digest()):
		return "", refusal.Errorf("%s has changed since you saw it; run `swarm approve %[1]s` again", v.Task)
	case approved:
		if said, err = c.accept(r, *proposed); err == nil {
			r.Additions = nil
		}
	case r.Proposal == nil:
		r.Additions, said = nil, "Rejected the new tasks; the plan goes on without them."
	case r.Proposal.Stage == plan.Rejected && len(r.Plan.Tasks) > 0:
		r.Proposal, said = nil, "Discarded the edit; the plan goes on without it."
	case r.Proposal.By == handoff.Person:
		return "", refusal.Errorf("%s is your own; change it with `swarm plan start FILE`, or end it with `swarm plan drop %[1]s`", v.Task)
	default:
		r.Additions, said = nil, fmt.Sprintf("Rejected %s; it goes back to %s.", v.Task, r.Proposal.By)
		err = c.sendBack(r, plan.InRevision, "The person sent it back: "+v.Reason)
	}
	return c.answer(r, said, err)
}

// accept puts a proposed plan in force.
func (c *Conductor) accept(r *run, p plan.Plan) (string, error) {
	revised, err := r.Revise(p, c.team.Config)
	if err != nil {
		return "", err
	}
	said := fmt.Sprintf("%s is edited, and has %s.", p.Name, plan.Count(len(revised.Tasks), "task"))
	if len(r.Plan.Tasks) == 0 {
		said = fmt.Sprintf("%s starts: %s, to land on %s.", p.Name, plan.Count(len(revised.Tasks), "task"), handoff.PlanBranch(p.Name))
		if len(revised.Tasks) > len(p.Tasks) {
			said += " That includes one for " + plan.Scribe + " after each phase."
		}
	}
	r.Proposal, said = nil, r.withCaveats(said, &p)
	c.enact(r, revised)
	return said, nil
}

// enact replaces the plan in force. A failed task whose brief changes starts again.
func (c *Conductor) enact(r *run, p plan.Plan) {
	for id, record := range r.Records {
		if record.State != plan.Failed && record.State != plan.Waiting {
			continue
		}
		if now, before := p.Task(id), r.Plan.Task(id); now == nil || before == nil {
			delete(r.Records, id)
		} else if !now.Same(*before) {
			record.State = plan.Waiting
		}
	}
	if !slices.Contains(p.PauseAfter, r.Pause) {
		r.Pause = 0
	}
	r.Dropped = slices.DeleteFunc(r.Dropped, func(t plan.Task) bool { return p.Task(t.ID) != nil })
	r.Plan, r.amended, r.advanced = p, true, true
	c.survey(r)
}

func (r *run) withCaveats(said string, edit *plan.Plan) string {
	return strings.Join(append([]string{said}, r.Caveats(edit)...), " ")
}
