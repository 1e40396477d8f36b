package gates

import (
	"fmt"
	"strings"
	"sync"

	"swarmforge/handoff/gates/change"
	"swarmforge/handoff/gates/rules"
	"swarmforge/internal/pathrule"
	"swarmforge/internal/source"
)

// maxSource is the size of the largest file that is read as code.
const maxSource = 4 << 20

// file is a changed file, with what the scans need to know of it.
type file struct {
	*change.File
	lang source.Lang
	// ignored files are the settings' business; fixtures may be wrong on purpose;
	// foreign files were written by a program or by another project.
	ignored, fixture, foreign, test bool

	code  func() *rules.Code
	delta func() delta
}

func classify(set *change.Set, ignore []string) []*file {
	ignored := pathrule.New(ignore...)
	files := make([]*file, len(set.Files))
	for i, changed := range set.Files {
		path := changed.Path
		f := &file{File: changed, lang: source.Language(path), ignored: ignored.Match(path)}
		f.fixture, f.test = source.IsFixture(path), source.IsTest(path)
		f.foreign = source.IsVendored(path) || source.IsGenerated(path, textOf(f.Blob))
		f.code = sync.OnceValue(func() *rules.Code { return rules.Read(f.lang, textOf(f.Blob)) })
		f.delta = sync.OnceValue(f.measure)
		files[i] = f
	}
	return files
}

// textOf returns the content of a file, if it is there and can be read as code.
func textOf(b *change.Blob) string {
	if b == nil || len(b.Text) > maxSource {
		return ""
	}
	return b.Text
}

// handwritten reports whether the file is code that the project answers for.
func (f *file) handwritten() bool {
	return f.lang != "" && !f.ignored && !f.fixture && !f.foreign && f.unscanned() == ""
}

// unscanned says why some scan cannot read the file, if that is so.
func (f *file) unscanned() string {
	switch {
	case f.Blob == nil:
		return ""
	case f.Blob.Opaque != "":
		return f.Blob.Opaque + ": content not scanned"
	case len(f.Blob.Text) > maxSource:
		return fmt.Sprintf("larger than %d MB: scanned only for secrets and conflict markers", maxSource>>20)
	}
	return ""
}

func indent(line string) int { return len(line) - len(strings.TrimLeft(line, " \t")) }
