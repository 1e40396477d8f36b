// Package fakelog writes made-up claude logs of any size, for tests and
// benchmarks. The lines have the fields of claude 2.1.358, in its order, and
// the same traps: a line for each block of a response, an output count that
// grows from line to line, subagents, and forks that copy their origin.
package fakelog

import (
	"bytes"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"time"

	"swarmforge/adapters/transcript"
)

// Shape is the median size of a tool's output, in bytes. It decides how many
// responses a log of some size holds, and so how much of it must be parsed.
type Shape int

// The shapes of an agent that makes small edits, and of one that reads whole files.
const (
	Dense  Shape = 900
	Sparse Shape = 30_000
)

// Claude writes about size bytes of logs below config, which is what
// CLAUDE_CONFIG_DIR names, for conversations held in the given folders. It
// returns what the conversations of each folder used. The same arguments give
// the same files.
func (s Shape) Claude(config string, folders []string, size int64, seed uint64) ([]transcript.Tokens, error) {
	return s.ClaudeFrom(time.Date(2026, 11, 2, 9, 0, 0, 0, time.UTC), config, folders, size, seed)
}

// ClaudeFrom is Claude for conversations that follow each other from start on.
func (s Shape) ClaudeFrom(start time.Time, config string, folders []string, size int64, seed uint64) ([]transcript.Tokens, error) {
	g := &generator{shape: s, Rand: rand.New(rand.NewPCG(seed, 0)), now: start.UTC()}
	g.code, g.prose = g.corpus(codeWords), g.corpus(proseWords)
	used := make([]transcript.Tokens, len(folders))
	notAlphanumeric := regexp.MustCompile(`[^a-zA-Z0-9]`)
	for n := 0; g.written < size; n++ {
		i := n % len(folders)
		dir := filepath.Join(config, "projects", notAlphanumeric.ReplaceAllString(folders[i], "-"))
		if err := g.conversation(dir, folders[i], &used[i]); err != nil {
			return nil, err
		}
	}
	return used, nil
}

type generator struct {
	*rand.Rand
	shape       Shape
	code, prose []string
	now         time.Time
	written     int64
}

// conversation writes one, with a subagent for one in three and a fork for
// one in ten.
func (g *generator) conversation(dir, folder string, used *transcript.Tokens) error {
	models := []string{"claude-opus-4-6", "claude-sonnet-4-6", "claude-haiku-4-5-20251001"}
	main := &log{generator: g, folder: folder, session: g.uuid(), model: models[g.IntN(2)], used: used}
	main.talk(g.size(60, 600))
	if err := g.save(filepath.Join(dir, main.session+".jsonl"), main); err != nil {
		return err
	}
	if g.IntN(3) == 0 {
		sub := &log{generator: g, folder: folder, session: main.session, model: models[2], used: used, sidechain: true}
		sub.talk(g.size(15, 100))
		if err := g.save(filepath.Join(dir, main.session, "subagents", "agent-"+g.id(17)+".jsonl"), sub); err != nil {
			return err
		}
	}
	if g.IntN(10) != 0 {
		return nil
	}
	fork := &log{generator: g, folder: folder, session: g.uuid(), model: main.model, used: used}
	fork.enqueue()
	fork.out.Write(bytes.ReplaceAll(main.out.Bytes(), []byte(main.session), []byte(fork.session)))
	fork.talk(g.size(20, 200))
	return g.save(filepath.Join(dir, fork.session+".jsonl"), fork)
}

func (g *generator) save(path string, l *log) error {
	g.written += int64(l.out.Len())
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return os.WriteFile(path, l.out.Bytes(), 0o600)
}

// size draws from a log-normal distribution, cut off at limit.
func (g *generator) size(median, limit int) int {
	return min(1+int(float64(median)*math.Exp(g.NormFloat64())), limit)
}

func (g *generator) uuid() string {
	return fmt.Sprintf("%08x-%04x-4%03x-8%03x-%012x", g.Uint32(), g.IntN(1<<16), g.IntN(1<<12), g.IntN(1<<12), g.Int64N(1<<48))
}

func (g *generator) id(n int) string {
	const letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"
	b := make([]byte, n)
	for i := range b {
		b[i] = letters[g.IntN(len(letters))]
	}
	return string(b)
}
