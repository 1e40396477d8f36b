package keeper

import (
	"os"
	"reflect"
	"testing"

	"swarmforge/handoff/ledger"
	"swarmforge/internal/project"
)

func TestAHistoryInJSONIsTakenOverWhole(t *testing.T) {
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	p := project.Project{Root: t.TempDir()}
	must(p.MakeState())
	must(os.WriteFile(ledger.JournalPath(p), []byte("{}\n"), 0o600))
	const outcome = `{"task":"a","role":"coder","finished":"2026-06-01T10:00:00Z","duration":5,"gate_failures":{"lint":1},"reworks":["why"],"success":true}`
	must(os.WriteFile(p.State(jsonHistoryFile), []byte(`{"opening":"e30K","offset":3,"outcomes":[`+outcome+`],"open":{
		"tasks":{"a":{"said":[{"kind":"finding","text":"x"}],"work":[`+outcome+`],"taken":{"coder m":"2026-06-01T10:00:00Z"}},"b":{}},
		"roles":{"coder":{"notes":{"m":"do"},"request":{"id":"m"}},"idle":{}},"plans":{},"questions":{}}}`), 0o600))
	before, err := readHistory(p)
	must(err)
	must(before.save(p))
	after, err := readHistory(p)
	must(err)
	if !reflect.DeepEqual(before, after) || after.Offset != 3 || len(after.Outcomes) != 1 || len(after.Tracker.Tasks) != 2 {
		t.Errorf("%+v became %+v", before, after)
	}
}
