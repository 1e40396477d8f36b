package constitution

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"swarmforge/internal/tomlfile"
)

// maxProblems is how many problems are listed; the rest are counted.
const maxProblems = 50

// findings gathers every problem and notice, so that one run shows them all.
type findings struct {
	confFile string
	errs     []error
	notices  []string
}

func (f *findings) at(line int, format string, args ...any) error {
	return &tomlfile.Error{File: f.confFile, Line: line, Message: fmt.Sprintf(format, args...)}
}

// fail records a problem on a line of the conf.
func (f *findings) fail(line int, format string, args ...any) { f.add(f.at(line, format, args...)) }

func (f *findings) notice(line int, format string, args ...any) {
	f.notices = append(f.notices, f.at(line, format, args...).Error())
}

// add records an error, or each of several that were joined.
func (f *findings) add(err error) {
	if joined, ok := err.(interface{ Unwrap() []error }); ok {
		f.errs = append(f.errs, joined.Unwrap()...)
	} else if err != nil {
		f.errs = append(f.errs, err)
	}
}

// err joins the problems in the order of their files and lines, each once.
func (f *findings) err() error {
	place := func(err error) tomlfile.Error {
		if e, ok := errors.AsType[*tomlfile.Error](err); ok {
			return *e
		}
		return tomlfile.Error{Message: err.Error()}
	}
	errs := slices.SortedFunc(slices.Values(f.errs), func(x, y error) int {
		a, b := place(x), place(y)
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Message, b.Message))
	})
	errs = slices.CompactFunc(errs, func(x, y error) bool { return place(x) == place(y) })
	if len(errs) > maxProblems {
		errs = append(errs[:maxProblems], fmt.Errorf("and %d more problems", len(errs)-maxProblems))
	}
	return errors.Join(errs...)
}
