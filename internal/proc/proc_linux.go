package proc

import (
	"bytes"
	"fmt"
	"os"
	"strconv"
	"strings"
)

// Alive reports whether the process exists and is not a zombie.
func Alive(pid int) bool {
	state, _ := stat(fmt.Sprintf("/proc/%d", pid))
	return state != "" && state != "Z"
}

// Waiting reports whether a process and all its descendants are blocked on
// something other than a timer, as a program at its prompt is.
func Waiting(pid int) bool {
	tasks := fmt.Sprintf("/proc/%d/task/", pid)
	threads, err := os.ReadDir(tasks)
	if err != nil {
		return false
	}
	for _, thread := range threads {
		dir := tasks + thread.Name()
		wchan, _ := os.ReadFile(dir + "/wchan")
		if state, _ := stat(dir); state != "S" || len(threads) == 1 && bytes.Contains(wchan, []byte("nanosleep")) {
			return false
		}
		children, _ := os.ReadFile(dir + "/children")
		for child := range strings.FieldsSeq(string(children)) {
			if n, _ := strconv.Atoi(child); !Waiting(n) {
				return false
			}
		}
	}
	return true
}

// Mentions reports whether the process's command line contains s.
func Mentions(pid int, s string) bool {
	line, _ := os.ReadFile(fmt.Sprintf("/proc/%d/cmdline", pid))
	return bytes.Contains(line, []byte(s))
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

func environ(pid int) []byte {
	data, _ := os.ReadFile(fmt.Sprintf("/proc/%d/environ", pid))
	return data
}

func stat(dir string) (state string, parent int) {
	data, _ := os.ReadFile(dir + "/stat")
	fields := strings.Fields(string(data[bytes.LastIndexByte(data, ')')+1:]))
	if len(fields) < 2 {
		return "", 0
	}
	parent, _ = strconv.Atoi(fields[1])
	return fields[0], parent
}
