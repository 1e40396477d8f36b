package proc

import "golang.org/x/sys/unix"

// Activity is what a process is doing. Of two that are seen in one program, the
// greater says more about it.
type Activity int

// The activities that can be told apart.
const (
	Hidden   Activity = iota // the system does not tell
	Waiting                  // for any of several events, which input may be among
	Sleeping                 // on a timer
	Reading                  // blocked on its input
	Running
)

// Terminal is the state of the terminal that a program reads.
type Terminal struct {
	// Cooked is set if the system, not the program, collects or shows what is typed.
	Cooked bool
	// Unread is set if input waits that the program could have read.
	Unread bool
}

// TerminalAt looks at a terminal device. It is zero if that cannot be done.
func TerminalAt(path string) Terminal {
	fd, err := unix.Open(path, unix.O_RDONLY|unix.O_NOCTTY|unix.O_NONBLOCK|unix.O_CLOEXEC, 0)
	if err != nil {
		return Terminal{}
	}
	defer func() { _ = unix.Close(fd) }()
	modes, err := unix.IoctlGetTermios(fd, getTermios)
	if err != nil {
		return Terminal{}
	}
	unread, _ := unix.IoctlGetInt(fd, countInput)
	return Terminal{Cooked: modes.Lflag&(unix.ICANON|unix.ECHO) != 0, Unread: unread > 0}
}
