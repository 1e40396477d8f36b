package demo

import (
	"embed"
	"io/fs"

	"swarmforge/internal/journal"
	"swarmforge/tools/plan"
)

//go:embed words
var words embed.FS

// Plan runs a plan of five tasks on three coders.
func Plan() Story {
	files, _ := fs.Sub(words, "words") // embedded, so it is there
	return Story{
		Summary: "A plan runs on three coders. Each task passes the reviewer, and lands on the branch swarm/words.",
		Files:   files,
		Opening: [][]string{{"swarm", "plan", "start", "words.toml"}},
		Closing: [][]string{{"swarm", "plan", "show"}, {"swarm", "plan", "finish", "--merge"}, {"sh", "-c", "echo 'to be or not to be' | sh report.sh"}},
		Over:    func(e journal.Event) bool { return e.Type == plan.Event && e.Kind == plan.Completed },
	}
}
