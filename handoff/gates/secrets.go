package gates

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"swarmforge/handoff/gates/change"
	"swarmforge/handoff/gates/scan"
	"swarmforge/internal/pathrule"
	"swarmforge/internal/source"
)

// Secrets is the name of the gate that finds credentials.
const Secrets = "secrets"

// inNote ends the reason for a secret in the handoff's own text.
const inNote = " in your note"

// secretContext is how many old lines around new ones are searched too: enough
// to reach both ends of a private key.
const secretContext = 110

// nearNew returns a file with the lines far from any new one left empty.
func nearNew(a change.Addition) string {
	var b strings.Builder
	lines := a.Blob.Lines()
	for i, line := range lines {
		if a.New[i] || slices.Contains(a.New[max(0, i-secretContext):min(len(lines), i+secretContext)], true) {
			b.WriteString(line)
		}
		b.WriteByte('\n')
	}
	return b.String()
}

// judgeSecrets keeps the secrets that are new and not allowed, and has all of
// them masked.
func (c *check) judgeSecrets(secrets []scan.Secret) Result {
	allow := c.Settings.Secrets
	allowedPaths := pathrule.New(allow.AllowPaths...)
	var findings []Finding
	seen := map[[2]string]bool{}
	for _, s := range secrets {
		c.hide(s.Value)
		a := c.set.Additions[s.Index]
		id := secretID(s, a)
		switch {
		case s.Line > 0 && !slices.Contains(a.New[s.Line-1:min(s.EndLine, len(a.New))], true):
		case s.Value != "" && slices.ContainsFunc(a.Parents, func(b *change.Blob) bool { return strings.Contains(b.Text, s.Value) }):
		case s.Rule == "generic-api-key" && (isLockFile(a.Path) || isMember(s, a)):
		case slices.Contains(allow.Allow, id), slices.Contains(allow.AllowRules, s.Rule), a.Path != "" && allowedPaths.Match(a.Path):
		case !seen[[2]string{a.Path, id}]:
			seen[[2]string{a.Path, id}] = true
			findings = append(findings, c.secretFinding(s, a, id))
		}
	}
	// Those that the person has let through give way to those that still block.
	if fresh := slices.DeleteFunc(slices.Clone(findings), func(f Finding) bool { return c.waived(Secrets, f.ID) }); len(fresh) > 0 {
		findings = fresh
	}
	for _, a := range c.set.Additions {
		if a.Blob.Opaque != "" && a.Blob.Opaque != change.Binary && !allowedPaths.Match(a.Path) {
			findings = append(findings, Finding{
				File: a.Path, ID: a.Blob.ID[:12], Reason: a.Blob.Opaque + ", so it cannot be searched for secrets",
				Fix: c.expunge(a) + "; if it must stay, ask the person to allow its path",
			})
		}
	}
	return found(findings)
}

func (c *check) secretFinding(s scan.Secret, a change.Addition, id string) Finding {
	f := Finding{File: a.Path, Line: s.Line, Rule: s.Rule, ID: id, Reason: fmt.Sprintf("secret (%s, id %s)", s.Rule, id)}
	if a.Commit == "" {
		f.Line, f.Reason, f.Fix = 0, f.Reason+inNote, "say where it is, and leave the value out"
		return f
	}
	if a.Path == "" {
		f.Line, f.Reason = 0, f.Reason+" in a commit message"
	}
	f.Fix = c.expunge(a) + "; if it is no secret, ask the person to allow the id"
	return f
}

// expunge says how to take something that was added out of history.
func (c *check) expunge(a change.Addition) string {
	remove := "remove it"
	if c.Shared && a.Path != "" && len(a.Parents) == 0 {
		remove += " (a file of the person's only by git rm --cached)"
	}
	switch {
	case c.isSnapshot(a.Commit) && c.Shared:
		return "keep it out of your commits"
	case c.isSnapshot(a.Commit):
		return "remove it before you commit"
	case !slices.Contains(c.set.Run, a.Commit):
		return fmt.Sprintf("rewrite commit %.10s without it, as a later commit leaves it in history", a.Commit)
	}
	return fmt.Sprintf("take it out of history: git reset --soft %.10s, %s, git add and commit", c.set.Floor, remove)
}

// isMember reports whether a value is code of the form a.b or a->b, which the
// generic rule takes for a key when it follows a name such as apiKey.
func isMember(s scan.Secret, a change.Addition) bool {
	lang := source.Language(a.Path)
	if lang == "" || lang == source.Shell {
		return false
	}
	line := strings.Split(source.Mask(lang, a.Blob.Text).Code, "\n")[s.Line-1]
	return strings.Contains(line, "->"+s.Value) || strings.Contains(line, s.Value) && strings.Contains(s.Value, ".")
}

// isLockFile reports whether a path holds checksums, which the generic rule
// takes for keys when they follow a name such as oauth2.
func isLockFile(path string) bool {
	return slices.ContainsFunc([]string{"go.sum", "go.work.sum", ".lock", "-lock.json", "-lock.yaml"}, func(end string) bool {
		return strings.HasSuffix(path, end)
	})
}

// secretID names a value without showing it.
func secretID(s scan.Secret, a change.Addition) string {
	if s.Value == "" {
		s.Value = a.Blob.ID
	}
	return fmt.Sprintf("%.6x", sha256.Sum256([]byte(s.Value)))
}
