package adapters

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// maxSuccessors is how many empty conversations in a row keep an id of ours.
const maxSuccessors = 16

// ConversationSpec says how a CLI names and resumes its conversations.
type ConversationSpec struct {
	New    []Template `toml:"new"`    // arguments that start one under our id
	Resume []Template `toml:"resume"` // arguments that continue one
	Saved  Template   `toml:"saved"`  // a glob that matches once there is something to resume
	Env    string     `toml:"env"`    // the variable in which shell commands see the id
	// SavedText, if set, must also be found in that file.
	SavedText Pattern `toml:"saved_text"`
	// Loaded, if set, is what the screen shows once a resumed conversation is there.
	Loaded Pattern `toml:"loaded"`
	// KeepsRules is true if a resumed conversation ignores a new system prompt.
	KeepsRules bool `toml:"keeps_rules"`
}

// CanResume reports whether the CLI can continue a conversation.
func (a *Adapter) CanResume() bool { return len(a.Conversation.Resume) > 0 }

// Loaded reports whether the screen of a CLI that was told to resume allows a
// message, which would otherwise overtake the conversation.
func (a *Adapter) Loaded(s Screen) bool {
	return a.Conversation.Loaded == "" || a.Conversation.Loaded.matches(PlainText(s))
}

// PicksID reports whether the caller chooses a new conversation's id, a UUID.
// Otherwise the CLI does, and shows it in the variable Conversation.Env.
func (a *Adapter) PicksID() bool { return len(a.Conversation.New) > 0 }

// IsID reports whether id is safe as an argument and in a file name.
func IsID(id string) bool {
	const alphabet = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-"
	return id != "" && id[0] != '-' && strings.Trim(id, alphabet) == ""
}

// chooseConversation settles r.Conversation and r.Resume by what the CLI has saved.
func (a *Adapter) chooseConversation(r *renderer) {
	spec := a.Conversation
	if !a.CanResume() || r.Conversation == "" {
		r.Resume = false
		return
	}
	if spec.Saved == "" {
		return
	}
	ids := []string{r.Conversation}
	if spec.SavedText != "" && a.PicksID() {
		// An id with a file but no message can be neither resumed nor started
		// again. Its successors are derived from it, so later starts find them.
		for range maxSuccessors {
			ids = append(ids, successor(ids[len(ids)-1]))
		}
	}
	unused := ""
	for _, r.Conversation = range ids {
		files, err := filepath.Glob(r.one(spec.Saved))
		r.err = errors.Join(r.err, err)
		if len(files) == 0 {
			unused = cmp.Or(unused, r.Conversation)
		} else if spec.SavedText == "" || slices.ContainsFunc(files, spec.SavedText.inFile) {
			r.Resume = r.Resume || a.PicksID() // an id of our choosing cannot be started twice
			return
		}
	}
	r.Conversation, r.Resume = "", false
	if a.PicksID() {
		r.Conversation = unused
	}
}

// successor returns another UUID, which differs in its first group.
func successor(id string) string {
	sum := sha256.Sum256([]byte(id))
	_, rest, _ := strings.Cut(id, "-")
	return fmt.Sprintf("%x-%s", sum[:4], rest)
}

// firstMessage puts the rules before the message if the agent would otherwise
// lack them, or have outdated ones.
func (a *Adapter) firstMessage(r *renderer) string {
	rules := ""
	if !r.Resume && !a.HasSystemPrompt() {
		rules = r.Prompt
	}
	if a.CanResume() && (a.Conversation.KeepsRules || !a.HasSystemPrompt()) {
		path := filepath.Join(r.StateDir, "rules-given")
		if given, err := os.ReadFile(path); r.Resume && (err != nil || string(given) != r.Prompt) {
			rules = "These rules replace your earlier ones.\n\n" + r.Prompt
		}
		r.err = errors.Join(r.err, writeFile(path, r.Prompt))
	}
	return strings.TrimSpace(rules + "\n\n" + r.FirstMessage)
}
