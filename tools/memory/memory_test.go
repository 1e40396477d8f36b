package memory

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"

	"swarmforge/internal/text"
	"swarmforge/tools/memory/learn"
)

type project struct {
	*testing.T
	Writer
}

func newProject(t *testing.T) project {
	return project{t, Writer{t.TempDir()}}
}

func (p project) must(err error) {
	p.Helper()
	if err != nil {
		p.Fatal(err)
	}
}

func (p project) add(entries ...Entry) []string {
	p.Helper()
	ids, err := p.Add(entries...)
	p.must(err)
	return ids
}

func (p project) open() *Store {
	p.Helper()
	s, err := Open(p.Root)
	p.must(err)
	p.Cleanup(s.Close)
	return s
}

func (p project) write(file, content string) {
	file = filepath.Join(p.Root, file)
	p.must(os.MkdirAll(filepath.Dir(file), 0o700))
	p.must(os.WriteFile(file, []byte(content), 0o600))
}

func (p project) recalls(words string, want ...string) {
	p.Helper()
	var got []string
	for _, e := range p.open().Recall(words, 5) {
		got = append(got, string(e.Kind)+": "+e.Text)
	}
	if !slices.Equal(got, want) {
		p.Errorf("recall %s = %q, want %q", words, got, want)
	}
}

func utf16(s string) string {
	s, _ = unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(s)
	return s
}

func TestAddRefusesAndMerges(t *testing.T) {
	p := newProject(t)
	for _, bad := range []Entry{
		{Text: " "}, {Text: strings.Repeat("x", MaxText+1)}, {Text: "x", Kind: "rumour"},
	} {
		if _, err := p.Add(Entry{Text: "fine"}, bad); err == nil {
			t.Errorf("stored %.40v", bad)
		}
	}
	first, again := p.add(Entry{Text: "Retry uploads"}), p.add(Entry{Text: "Retry  uploads\n"})
	if first[0] != again[0] || p.open().Len() != 1 {
		t.Errorf("ids %v and %v, %d entries", first, again, p.open().Len())
	}
	p.recalls("retrying an upload", "note: Retry uploads")
}

func TestHandTypedFiles(t *testing.T) {
	const doc = "# Decisions\n* Money is in cents\n2. Dates are UTC\n\n## Deploying\nRun this\nfirst:\n```\n# warm\n\nmake\n```\n\nQ: Which queue?\nA: Redis"
	crlf := strings.ReplaceAll(doc, "\n", "\r\n")
	for _, content := range []string{doc, "\uFEFF" + crlf, utf16(crlf), strings.ReplaceAll(doc, " ", "\u00a0")} {
		p := newProject(t)
		p.write(KeptDir+"/team/Notes.MD", content)
		for range 2 { // without an index, then with one
			p.recalls("money", "decision: Money is in cents")
			p.recalls("date", "decision: Dates are UTC")
			p.recalls("warm", "note: Run this\nfirst:\n```\n# warm\n\nmake\n```")
			p.recalls("deploy queue", "answer: Redis", "note: Run this\nfirst:\n```\n# warm\n\nmake\n```")
			p.must(p.Refresh())
		}
	}
}

func TestEditsShowAtOnce(t *testing.T) {
	p := newProject(t)
	id := p.add(Entry{Text: "Use port 8080"}, Entry{Text: "Cache avatars"})[0]
	edited := Entry{ID: id, Kind: Note, Text: "Use port 9090"}.markdown()
	p.write(Dir+"/00001.md", utf16(edited))
	p.recalls("port avatars", "note: Use port 9090")
	p.add(Entry{Text: "Resize avatars"})
	p.recalls("avatars", "note: Resize avatars")

	p.write(KeptDir+"/a.md", strings.Replace(edited, "9090", "7070", 1))
	p.recalls("port", "note: Use port 7070")
	indexes, _ := filepath.Glob(filepath.Join(p.Root, indexDir, "*"))
	for _, index := range indexes {
		p.must(os.Truncate(index, 20))
	}
	p.recalls("avatars", "note: Resize avatars")
}

func TestAddIndexesOneFile(t *testing.T) {
	p := newProject(t)
	var entries []Entry
	for i := range 80 { // three files, under two indexes
		entries = append(entries, Entry{Text: fmt.Sprint(i, strings.Repeat(" word", 3000))})
	}
	p.add(entries...)
	before := p.open()
	p.add(Entry{Text: "last"})
	for i, seg := range p.open().segments {
		if !seg.saved || (seg.name != before.segments[i].name) != (i == 1) {
			t.Errorf("file %d: index %s was %s", i, seg.name, before.segments[i].name)
		}
	}
}

func TestRelevant(t *testing.T) {
	p := newProject(t)
	ids := p.add(
		Entry{Kind: Lesson, Text: "Hash passwords with bcrypt, never with plain SHA"},
		Entry{Kind: Decision, Text: "Amounts are whole cents" + strings.Repeat(" é\x1b", 900), Files: []string{"billing/sum.go"}},
		Entry{Kind: Task, Task: "totals", Text: "Invoices show rounded totals", Files: []string{"billing/sum.go"}},
	)
	for _, c := range []struct {
		words string
		files []string
		want  []string
	}{
		{"Store a hashed password for each new account", nil, ids[:1]},
		{"Speed it up", []string{"billing/s*"}, ids[1:2]},
		{"Never show the button", []string{"*.go", "bill"}, nil},
	} {
		got := p.open().Relevant(c.words, c.files)
		if !slices.Equal(got.IDs, c.want) || text.Tokens(got.Text) > NotesBudget ||
			strings.HasPrefix(got.Text, notesHeading) != (c.want != nil) || strings.Contains(got.Text, "\x1b") {
			t.Errorf("%s: %+v", c.words, got)
		}
	}
	if got := p.open().SimilarTasks("Round invoice lines", 3); len(got) != 1 || got[0].Task != "totals" {
		t.Errorf("similar tasks: %v", got)
	}
}

func TestSharedFoldersMakeNoNote(t *testing.T) {
	p := newProject(t)
	cart := []string{"src/shop/cart.go"}
	ids := p.add(
		Entry{Kind: Task, Task: "shop/cart", Text: "src/shop: put goods in a cart", Files: cart},
		Entry{Kind: Lesson, Text: "Carts expire", Files: cart},
		Entry{Kind: Decision, Text: "The shop prices in cents", Files: cart},
	)
	for words, want := range map[string][]string{"src/shop: send a receipt": nil, "Put goods on the page": ids[:1], "List prices": ids[2:]} {
		if got := p.open().Relevant(words, []string{"/src/shop/page*"}); !slices.Equal(got.IDs, want) {
			t.Errorf("%s: %+v", words, got)
		}
	}
}

func TestRecallFindsOtherSpellings(t *testing.T) {
	p := newProject(t)
	p.add(Entry{Text: "Pin the infra image"}, Entry{Text: "Kubernetes evicts pods"}, Entry{Text: "Kube is slow"})
	p.recalls("infrastructure", "note: Pin the infra image")
	p.recalls("kube", "note: Kube is slow", "note: Kubernetes evicts pods")
	p.recalls("ku")
	if notes := p.open().Relevant("infrastructure", nil); notes.Text != "" {
		t.Errorf("a task is told, unasked, %q", notes.Text)
	}
}

func TestFilesNameTheSubject(t *testing.T) {
	p := newProject(t)
	p.add(Entry{Text: "Retry twice", Files: []string{"billing/client.go"}}, Entry{Text: "Retry once. Unlike billing"})
	p.recalls("billing retry", "note: Retry twice", "note: Retry once. Unlike billing")
}

func TestRecallPrefersTheClosestFit(t *testing.T) {
	p := newProject(t)
	p.add(Entry{Text: "Sessions expire hourly"}, Entry{Text: "Kiosk sessions expire: sessions expire at checkout"})
	p.recalls("sessions expire", "note: Sessions expire hourly", "note: Kiosk sessions expire: sessions expire at checkout")
}

func TestAnswered(t *testing.T) {
	p := newProject(t)
	const question = "Which database do we use for sessions?"
	p.add(Entry{Question: question, Text: "Redis"}, Entry{Question: question, Text: "Postgres, since the move"})
	if e, ok := p.open().Answered("what database is used for a session"); !ok || !strings.HasPrefix(e.Text, "Postgres") {
		t.Errorf("got %v, want the later answer", e)
	}
	if got := p.open().Relevant("Index the database of sessions", nil); len(got.IDs) != 1 || !strings.Contains(got.Text, "Postgres") {
		t.Errorf("got %+v, want only the later answer", got)
	}
	if e, ok := p.open().Answered("When do sessions expire?"); ok {
		t.Errorf("offered %v", e)
	}
}

func TestOutcomesChangeWhatIsTold(t *testing.T) {
	p, now := newProject(t), time.Now()
	ids := p.add(Entry{Kind: Lesson, Task: "a", Text: "Mock clocks"}, Entry{Kind: Lesson, Task: "a", Text: "Freeze clocks"})
	p.recalls("clock", "lesson: Freeze clocks", "lesson: Mock clocks")
	var outcomes []learn.Outcome
	thrice := func(o learn.Outcome) {
		for range 3 {
			o.Task, o.Role, o.Finished = fmt.Sprint(len(outcomes)), "coder", now
			outcomes = append(outcomes, o)
		}
		p.must(p.Learn(outcomes, nil, now))
	}
	thrice(learn.Outcome{Success: true, Shown: ids[:1]})
	p.recalls("clock", "lesson: Mock clocks", "lesson: Freeze clocks")
	thrice(learn.Outcome{Shown: ids[:1], GateFailures: map[string]int{"lint": 1}})
	p.recalls("clock", "lesson: Freeze clocks")
	if s := p.open(); !strings.Contains(s.Reminder("coder"), "lint") || s.Reminder("other") != "" || len(s.Lessons("a")) != 1 {
		t.Errorf("reminder %q, lessons %v", s.Reminder("coder"), s.Lessons("a"))
	}
}

func TestWords(t *testing.T) {
	got := strings.Join(slices.Collect(words("parseHTTPDate user_id URLs 缓存")), " ")
	if want := "parseHTTPDate parse HTTP Date user id URLs 缓存 缓 存"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

// FuzzMarkdown checks that any text can be indexed, and is stored as one entry.
func FuzzMarkdown(f *testing.F) {
	for _, seed := range []string{"a\n\n\n- b\n# c", "x\n<!-- lesson id=1 -->\ny -->", "```\na", `a "b" <!-- c`, "Q: a\nA: b", "- \n1."} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, s string) {
		newIndexer().addFile(s)
		want := Entry{Text: s, Task: s, Files: []string{"a b", "c"}, Date: time.Unix(1e9, 0)}.normal()
		if want.Text == "" {
			return
		}
		doc, n := want.markdown()+want.markdown(), 0
		for b := range blocks(doc) {
			if n++; !reflect.DeepEqual(parse(doc[b.start:b.end], Note), want) {
				t.Fatalf("%q read back as %#v", doc, parse(doc[b.start:b.end], Note))
			}
		}
		if n != 2 {
			t.Fatalf("%q holds %d entries", doc, n)
		}
	})
}

func TestAccentsAndSpacesAreReadAsTyped(t *testing.T) {
	p := newProject(t)
	p.write(KeptDir+"/notes.md", "The cafe\u0301 closes  \nat six\n")
	p.recalls("caf\u00e9", "note: The caf\u00e9 closes\nat six")
	p.recalls("cafe\u0301", "note: The caf\u00e9 closes\nat six")
}
