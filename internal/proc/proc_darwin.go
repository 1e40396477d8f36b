package proc

import (
	"bytes"
	"strings"
	"time"

	"golang.org/x/sys/unix"

	"swarmforge/internal/run"
)

const (
	zombie     = 5 // SZOMB in sys/proc.h
	getTermios = unix.TIOCGETA
	countInput = 0x4004667f // FIONREAD in sys/filio.h
)

// Alive reports whether the process exists and is not a zombie.
func Alive(pid int) bool {
	info, err := unix.SysctlKinfoProc("kern.proc.pid", pid)
	return err == nil && info.Proc.P_stat != zombie
}

// ActivityOf returns Hidden: macOS does not tell without cgo.
func ActivityOf(int) Activity { return Hidden }

// Mentions reports whether the process's command line contains s.
func Mentions(pid int, s string) bool { return bytes.Contains(environ(pid), []byte(s)) }

// Dir returns "": macOS does not tell a process's working folder without cgo.
func Dir(int) string { return "" }

func parents() map[int]int {
	all, _ := unix.SysctlKinfoProcSlice("kern.proc.all")
	parents := map[int]int{}
	for _, p := range all {
		if p.Proc.P_stat != zombie {
			parents[int(p.Proc.P_pid)] = int(p.Eproc.Ppid)
		}
	}
	return parents
}

func name(pid int) string {
	info, err := unix.SysctlKinfoProc("kern.proc.pid", pid)
	if err != nil {
		return ""
	}
	return unix.ByteSliceToString(info.Proc.P_comm[:])
}

// MayHaveOpen reports whether a process of ours has the file open, or that is not known.
func MayHaveOpen(path string) bool {
	// lsof exits with 1 if it finds none.
	const script = `/usr/sbin/lsof -t -- "$0"; echo $?`
	out, err := run.Cmd{Args: []string{"/bin/sh", "-c", script, path}, Timeout: 10 * time.Second}.Output()
	return err != nil || strings.TrimSpace(out) != "1"
}

// environ returns the process's arguments and environment.
func environ(pid int) []byte {
	data, _ := unix.SysctlRaw("kern.procargs2", pid)
	return data
}
