package post

import (
	"fmt"

	"swarmforge/handoff"
	"swarmforge/handoff/desk"
	"swarmforge/handoff/ledger"
	"swarmforge/internal/text"
)

// checkBranch notes whether a task waits for the person to return to the
// branch on which it started.
func (o *Office) checkBranch(m *handoff.Member, name string, mail *handoff.Message, astray func(*handoff.Message) bool) {
	if !astray(mail) {
		o.forgetBranch(name)
		return
	}
	o.awaitingBranch[name] = true
	if branch := mail.Get(handoff.Branch); mail.Wakes() {
		remedy := text.Shell("git", "switch", branch)
		if tip, err := m.Repo().Tip("refs/heads/" + branch); err == nil && tip == "" { // renamed or deleted
			remedy = text.Shell("git", "switch", "-c", branch)
		}
		o.Book.Flag(ledger.Attention{
			Key: "branch/" + name, Role: m.Name, Task: mail.Get(handoff.Task), Command: remedy,
			Text: fmt.Sprintf("%s waits for the main checkout to be on %s, where it started", mail.Get(handoff.Task), branch),
		})
	}
}

func (o *Office) forgetBranch(name string) {
	delete(o.awaitingBranch, name)
	o.Book.Clear("branch/" + name)
}

// recheckBranches repeats checkBranch for the tasks that are still new.
func (o *Office) recheckBranches() {
	for _, m := range o.Team.Members {
		if !m.InRoot() {
			continue
		}
		astray := desk.Astray(m)
		for name, mail := range o.Book.Role(m.Name).Mail {
			if mail.Taken || mail.Quiet || mail.Kind == handoff.Note || mail.Kind == handoff.Aside {
				continue
			}
			if it, err := handoff.Read(m.Mailbox.Path(handoff.New, name)); err == nil {
				o.checkBranch(m, name, it.Message, astray)
			}
		}
	}
}
