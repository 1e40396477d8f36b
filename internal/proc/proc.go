// Package proc observes an agent's processes, and ends those that it left behind.
package proc

import (
	"bytes"
	"os"
	"slices"
	"strings"
	"syscall"
	"time"
)

// Family returns the live processes that are among roots, or have every one of
// marks (NAME=value) in their environment, or descend from such a process.
// The calling process is never part of it.
func Family(roots []int, marks ...string) []int {
	parents := parents()
	var family []int
	for pid := range parents {
		if slices.Contains(roots, pid) || len(marks) > 0 && marked(environ(pid), marks) {
			family = append(family, pid)
		}
	}
	for i := 0; i < len(family); i++ {
		for pid, parent := range parents {
			if parent == family[i] && !slices.Contains(family, pid) {
				family = append(family, pid)
			}
		}
	}
	return slices.DeleteFunc(family, func(pid int) bool { return pid == os.Getpid() })
}

// Named returns the live processes of a program, and of its helpers such as git-receive-pack.
func Named(program string) []int {
	var pids []int
	for pid := range parents() {
		if strings.HasPrefix(name(pid)+"-", program+"-") {
			pids = append(pids, pid)
		}
	}
	return pids
}

// HasVariable reports whether a process was started with the variable set.
func HasVariable(pid int, name string) bool {
	return bytes.Contains(append([]byte{0}, environ(pid)...), []byte("\x00"+name+"="))
}

func marked(environ []byte, marks []string) bool {
	environ = append([]byte{0}, environ...)
	for _, m := range marks {
		if !bytes.Contains(environ, []byte("\x00"+m+"\x00")) {
			return false
		}
	}
	return true
}

// EndFamily ends a Family, and whatever its members start as they end.
func EndFamily(grace time.Duration, roots []int, marks ...string) {
	const generations = 5
	for range generations {
		family := Family(roots, marks...)
		if len(family) == 0 {
			return
		}
		End(family, grace)
		roots = nil // their numbers may be reused
	}
}

// End asks processes to end, kills those that are left after grace, and
// returns when they are gone.
func End(pids []int, grace time.Duration) {
	for _, step := range []struct {
		signals []syscall.Signal
		wait    time.Duration
	}{
		{[]syscall.Signal{syscall.SIGHUP, syscall.SIGTERM, syscall.SIGCONT}, grace},
		{[]syscall.Signal{syscall.SIGKILL}, 2 * time.Second},
	} {
		for _, pid := range pids {
			for _, s := range step.signals {
				_ = syscall.Kill(pid, s) // fails only if it is gone or not ours
			}
		}
		for deadline := time.Now().Add(step.wait); len(pids) > 0 && time.Now().Before(deadline); {
			time.Sleep(2 * time.Millisecond)
			pids = slices.DeleteFunc(slices.Clone(pids), func(pid int) bool { return !Alive(pid) })
		}
	}
}
