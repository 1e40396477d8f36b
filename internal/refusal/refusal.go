// Package refusal marks the errors that the caller can repair, which commands
// report with exit status 2.
package refusal

import (
	"errors"
	"fmt"
)

type refusal struct{ error }

func (r refusal) Unwrap() error { return r.error }

// Errorf returns a refusal. Its text should say what would work.
func Errorf(format string, args ...any) error { return refusal{fmt.Errorf(format, args...)} }

// Is reports whether err is or wraps a refusal.
func Is(err error) bool {
	_, ok := errors.AsType[refusal](err)
	return ok
}
