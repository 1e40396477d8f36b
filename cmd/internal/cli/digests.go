package cli

import (
	"errors"
	"log"
	"runtime/debug"
	"time"

	"swarmforge/handoff/ledger"
	"swarmforge/internal/background"
	"swarmforge/internal/journal"
	"swarmforge/tools/evidence"
	"swarmforge/tools/report"
)

// digestEvery is how many bytes of the journal a view may have to replay.
const digestEvery = 512 << 10

// keepDigests keeps the journal's index and sums, which spare views from reading all of it.
func keepDigests(e *engine) error {
	if e.supervisor == nil {
		return nil
	}
	path := ledger.JournalPath(e.office.Team.Project)
	var job background.Job[error]
	var covered int64
	e.steps = append(e.steps, func() (time.Duration, error) {
		if err, _ := job.Result(); err != nil {
			log.Printf("sum up the journal: %v; views will be slower", err)
		}
		if end := e.office.Book.Offset; end-covered >= digestEvery && !job.Running() {
			covered = end
			job.Start(func() error {
				defer debug.FreeOSMemory()
				return errors.Join(journal.Index(path, end), evidence.Digest.Save(path), report.Digest.Save(path))
			}, e.poke)
		}
		return rescanEvery, nil
	})
	return nil
}
