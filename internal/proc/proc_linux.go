package proc

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"
)

const getTermios, countInput = unix.TCGETS, unix.TIOCINQ

// Alive reports whether the process exists and is not a zombie.
func Alive(pid int) bool {
	state, _ := stat(fmt.Sprintf("/proc/%d", pid))
	return state != "" && state != "Z"
}

// ActivityOf returns the most telling activity among a process's threads and
// its descendants'.
func ActivityOf(pid int) Activity {
	tasks := fmt.Sprintf("/proc/%d/task/", pid)
	threads, err := os.ReadDir(tasks)
	if err != nil {
		return Running // it has just ended, and its parent goes on
	}
	most := Waiting
	for _, thread := range threads {
		dir := tasks + thread.Name()
		if state, _ := stat(dir); state != "S" && state != "Z" {
			return Running
		}
		switch call, _ := os.ReadFile(dir + "/wchan"); {
		case string(call) == "wait_woken", string(call) == "n_tty_read":
			most = max(most, Reading)
		case len(threads) == 1 && bytes.Contains(call, []byte("nanosleep")):
			most = max(most, Sleeping)
		}
		children, _ := os.ReadFile(dir + "/children")
		for child := range strings.FieldsSeq(string(children)) {
			n, _ := strconv.Atoi(child)
			most = max(most, ActivityOf(n))
		}
	}
	return most
}

// Mentions reports whether the process's command line contains s.
func Mentions(pid int, s string) bool {
	line, _ := os.ReadFile(fmt.Sprintf("/proc/%d/cmdline", pid))
	return bytes.Contains(line, []byte(s))
}

// Dir returns the process's working folder, or "" if that is not known.
func Dir(pid int) string {
	dir, _ := os.Readlink(fmt.Sprintf("/proc/%d/cwd", pid))
	return dir
}

func parents() map[int]int {
	entries, _ := os.ReadDir("/proc")
	parents := map[int]int{}
	for _, e := range entries {
		if pid, err := strconv.Atoi(e.Name()); err == nil {
			if state, parent := stat("/proc/" + e.Name()); state != "" && state != "Z" {
				parents[pid] = parent
			}
		}
	}
	return parents
}

func name(pid int) string {
	comm, _ := os.ReadFile(fmt.Sprintf("/proc/%d/comm", pid))
	return strings.TrimSpace(string(comm))
}

// MayHaveOpen reports whether a process of ours has the file open, or that is not known.
func MayHaveOpen(path string) bool {
	path, err := filepath.EvalSymlinks(path)
	descriptors, _ := filepath.Glob("/proc/[0-9]*/fd/*")
	return err != nil || len(descriptors) == 0 || slices.ContainsFunc(descriptors, func(fd string) bool {
		target, _ := os.Readlink(fd)
		return target == path
	})
}

func environ(pid int) []byte {
	data, _ := os.ReadFile(fmt.Sprintf("/proc/%d/environ", pid))
	return data
}

func stat(dir string) (state string, parent int) {
	data, _ := os.ReadFile(dir + "/stat")
	_, afterName, _ := strings.CutLast(string(data), ")")
	fields := strings.Fields(afterName)
	if len(fields) < 2 {
		return "", 0
	}
	parent, _ = strconv.Atoi(fields[1])
	return fields[0], parent
}
