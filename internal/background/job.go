// Package background lets a loop that must stay quick have slow work done.
package background

// Job runs one function at a time beside its owner's goroutine. The zero value
// is ready to use.
type Job[T any] struct{ result chan T }

// Start runs work, and calls poke once Result has its outcome. Until then, the
// owner must leave alone whatever work uses.
func (j *Job[T]) Start(work func() T, poke func()) {
	result := make(chan T, 1)
	j.result = result
	go func() {
		result <- work()
		poke()
	}()
}

// Running reports whether work was started whose Result has not been taken.
func (j *Job[T]) Running() bool { return j.result != nil }

// Result returns the outcome of finished work, once.
func (j *Job[T]) Result() (outcome T, ok bool) {
	select {
	case outcome = <-j.result:
		j.result = nil
		return outcome, true
	default:
		return outcome, false
	}
}
