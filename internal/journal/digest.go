package journal

import (
	"bytes"
	"encoding/gob"
	"errors"
	"io/fs"
	"os"

	"swarmforge/internal/durable"
)

// A Fold sums up events. All that it knows is in its exported fields.
type Fold interface{ Apply(Event) }

// A Digest is a Fold of a whole journal that is kept beside it, so that a reader
// replays only what came later. It only saves time: its file may be missing,
// damaged or another journal's.
type Digest[T Fold] struct {
	// Name ends the file's name. Version must change whenever T's meaning does.
	Name    string
	Version int
	// New returns the fold of no events.
	New func() T
	// Keep, unless nil, accepts every line that matters to the fold.
	Keep func(line []byte) bool
}

// place is where in which journal a stored fold stands.
type place struct {
	Version int
	Offset  int64
	Mark    uint64
}

// Read returns the fold of the journal at path. It writes nothing.
func (d Digest[T]) Read(path string) (T, error) {
	fold, _, err := d.read(path)
	return fold, err
}

// Save brings the stored fold up to the journal's end.
func (d Digest[T]) Save(path string) error {
	fold, at, err := d.read(path)
	if err != nil {
		return err
	}
	var data bytes.Buffer
	enc := gob.NewEncoder(&data)
	if err := errors.Join(enc.Encode(at), enc.Encode(fold)); err != nil {
		return err
	}
	return durable.WriteFile(path+"."+d.Name, data.Bytes())
}

func (d Digest[T]) read(path string) (fold T, at place, err error) {
	f, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return d.New(), at, nil
	} else if err != nil {
		return fold, at, err
	}
	defer f.Close()
	stored, _ := os.ReadFile(path + "." + d.Name) // nothing does not decode
	dec, fold := gob.NewDecoder(bytes.NewReader(stored)), d.New()
	if dec.Decode(&at) != nil || at.Version != d.Version || at.Mark != mark(f, at.Offset) || dec.Decode(fold) != nil {
		fold, at = d.New(), place{Version: d.Version}
	}
	at.Offset, err = Read(path, at.Offset, d.Keep, fold.Apply)
	at.Mark = mark(f, at.Offset)
	return fold, at, err
}
