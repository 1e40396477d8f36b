// Puppet is a stand-in for an agent CLI, with a full-screen editor like theirs
// and the faults that they have. adapter.toml describes it to swarm.
//
// It appends to files in $WORK that are named for its role: its arguments to
// ROLE.starts, every byte that it is sent to ROLE.keys, and each message to
// ROLE.heard. It obeys the lines that are written to the FIFO ROLE.cue, and
// copies each to ROLE.cued.
package main

import (
	"bufio"
	"flag"
	"fmt"
	"log"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"

	"swarmforge/internal/run"
)

type puppet struct {
	scene string // idle, busy, dialog or strange
	said  string
	draft string
	// drops and swallows count the messages to forget, and the CRs to ignore.
	drops, swallows int

	work     bool
	dropRate float64
	dice     *rand.Rand
	cues     chan string
}

func main() {
	p := &puppet{scene: "idle", cues: make(chan string)}
	flag.String("new", "", "the `id` of a new conversation")
	flag.String("resume", "", "the `id` of a conversation to go on with")
	flag.BoolVar(&p.work, "work", false, "do the work that each message calls for")
	flag.Float64Var(&p.dropRate, "drop", 0, "the share of messages to forget")
	seed := flag.Uint64("seed", 1, "decides which")
	flag.Parse()
	p.dice = rand.New(rand.NewPCG(*seed, uint64(record("starts", strings.Join(os.Args[1:], " ")+"\n"))))

	check(run.Cmd{Args: []string{"stty", "-icanon", "-echo", "-icrnl"}, Stdin: os.Stdin}.Run())
	_ = syscall.Mkfifo(file("cue"), 0o600) // an earlier start may have made it
	fifo, err := os.OpenFile(file("cue"), os.O_RDWR, 0)
	check(err)
	go func() {
		for lines := bufio.NewScanner(fifo); lines.Scan(); {
			p.cues <- lines.Text()
		}
	}()
	keys := make(chan string)
	go func() {
		for buffer := make([]byte, 4096); ; {
			n, err := os.Stdin.Read(buffer)
			check(err)
			keys <- string(buffer[:n])
		}
	}()
	for p.draw(); ; {
		select {
		case cue := <-p.cues:
			p.obey(cue)
			p.draw()
			record("cued", cue+"\n")
		case typed := <-keys:
			record("keys", typed)
			p.take(typed)
			p.draw()
		}
	}
}

func (p *puppet) obey(cue string) {
	verb, text, _ := strings.Cut(cue, " ")
	n, _ := strconv.Atoi(text)
	switch verb {
	case "say":
		p.said = text
	case "type":
		p.draft = text
	case "drop":
		p.drops = n
	case "swallow":
		p.swallows = n
	case "exit":
		fmt.Print("\nThat was all.\n")
		record("cued", cue+"\n")
		os.Exit(n)
	default:
		p.scene = verb
	}
}

func (p *puppet) take(typed string) {
	for _, key := range strings.NewReplacer("\x1b[200~", "", "\x1b[201~", "").Replace(typed) {
		switch {
		case key == '\x18': // the interrupt
			p.scene = "idle"
		case key != '\r':
			p.draft += string(key)
		case p.swallows > 0:
			p.swallows--
		case p.drops > 0 || p.dice.Float64() < p.dropRate:
			p.drops, p.draft = max(p.drops-1, 0), ""
			record("dropped", "\n")
		default:
			p.submit()
		}
	}
}

func (p *puppet) submit() {
	record("heard", p.draft+"\n")
	if p.draft = ""; p.work && p.scene == "idle" {
		p.scene, p.said = "busy", ""
		go func() {
			work()
			p.cues <- "idle"
		}()
	}
}

func (p *puppet) draw() {
	const rule = "────────────────────────────────────────────────────────────"
	screen := fmt.Sprintf("%s\n%s\n❯ %s\x1b7\n%[2]s\n", p.said, rule, p.draft)
	switch p.scene {
	case "busy":
		screen += "working"
	case "dialog":
		screen = "Allow it?\n  1. Yes\n  2. No\x1b7"
	case "strange":
		screen = "Settings\n\x1b7"
	}
	fmt.Print("\x1b[H\x1b[J" + screen + "\x1b8")
}

func file(kind string) string {
	return filepath.Join(os.Getenv("WORK"), os.Getenv("SWARMFORGE_ROLE")+"."+kind)
}

// record appends to one of the role's files, and returns its size.
func record(kind, text string) int64 {
	f, err := os.OpenFile(file(kind), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	check(err)
	defer f.Close()
	_, err = f.WriteString(text)
	check(err)
	info, err := f.Stat()
	check(err)
	return info.Size()
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
