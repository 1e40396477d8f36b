package mockmodel

import (
	"strings"
	"time"

	"github.com/tidwall/gjson"
)

// Author says who a message of a conversation is from.
type Author string

// The authors of messages.
const (
	User      Author = "user"
	Assistant Author = "assistant"
	Tool      Author = "tool" // the result of a tool call
)

// Message is one entry of a conversation. CLIs add context of their own to
// what the user typed, so look for words in it with strings.Contains.
type Message struct {
	From Author
	Text string // for a tool call, the tool's name and its input
}

// Request is what a CLI asked of the model, whatever wire it came on.
type Request struct {
	CLI      string // whose Key came with it
	Model    string
	System   string // all system and developer text; a role's rules tell the role
	Messages []Message
	Tools    []string // the names of the tools offered
	Bytes    int      // the size of Body
	Body     string
	Time     time.Time
}

// Texts returns what one author wrote, oldest first.
func (r Request) Texts(from Author) []string {
	var texts []string
	for _, m := range r.Messages {
		if m.From == from {
			texts = append(texts, m.Text)
		}
	}
	return texts
}

// News returns the messages that the model has not yet answered.
func (r Request) News() []Message {
	i := len(r.Messages)
	for i > 0 && r.Messages[i-1].From != Assistant {
		i--
	}
	return r.Messages[i:]
}

// Prompt returns the user's text among the News, or "" if there is none.
func (r Request) Prompt() string {
	return strings.Join(Request{Messages: r.News()}.Texts(User), "\n")
}

// Result returns the tool output among the News, and whether there is any.
func (r Request) Result() (string, bool) {
	results := Request{Messages: r.News()}.Texts(Tool)
	return strings.Join(results, "\n"), len(results) > 0
}

// add files text under its role on the wire.
func (r *Request) add(role, text string) {
	switch role {
	case "system", "developer":
		r.System += text + "\n"
	case "model":
		r.add(string(Assistant), text)
	default:
		if text != "" || role == string(Tool) {
			r.Messages = append(r.Messages, Message{Author(role), text})
		}
	}
}

func (r *Request) offer(names gjson.Result) {
	for _, name := range names.Array() {
		r.Tools = append(r.Tools, name.String())
	}
}

// flatten returns the text of content that is a string or a list of parts.
func flatten(content gjson.Result) string {
	if !content.IsArray() {
		return content.String()
	}
	var parts []string
	for _, part := range content.Get("#.text").Array() {
		parts = append(parts, part.String())
	}
	return strings.Join(parts, "\n")
}
