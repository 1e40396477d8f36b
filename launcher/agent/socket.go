package agent

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"swarmforge/internal/project"
	"swarmforge/internal/text"
)

// SocketFile is the state file that names the swarm's tmux socket.
const SocketFile = "tmux-socket"

// maxSocket is the longest path that a socket may have on every system.
const maxSocket = 100

// Socket returns the path of a project's tmux socket. It is short however long
// the project's is, and stays the same from any terminal.
func Socket(p project.Project) string {
	name := filepath.Join(fmt.Sprintf("swarm-%d-%s", os.Getuid(), fingerprint(p.Root)), "tmux")
	if stored := StoredSocket(p); strings.HasSuffix(stored, "/"+name) {
		if _, err := os.Stat(filepath.Dir(filepath.Dir(stored))); err == nil {
			return stored
		}
	}
	if path := filepath.Join(os.Getenv("TMUX_TMPDIR"), name); filepath.IsAbs(path) && len(path) <= maxSocket {
		return path
	}
	return filepath.Join("/tmp", name)
}

// StoredSocket returns what SocketFile says. SwarmForge may have written it.
func StoredSocket(p project.Project) string {
	stored, _ := text.ReadFile(p.State(SocketFile), 4<<10)
	return strings.TrimSpace(stored)
}

// MakeSocketDir creates the socket's folder, or checks that the one which
// exists is private: whoever can replace the socket can type at the agents.
func MakeSocketDir(socket string) error {
	dir := filepath.Dir(socket)
	if err := os.Mkdir(dir, 0o700); !errors.Is(err, fs.ErrExist) {
		return err
	}
	info, err := os.Lstat(dir)
	if err != nil {
		return err
	}
	if stat, ok := info.Sys().(*syscall.Stat_t); !ok || int(stat.Uid) != os.Getuid() || !info.IsDir() || info.Mode()&0o022 != 0 {
		return fmt.Errorf("%s: others can write to the folder of the tmux socket; remove it, and swarm makes a private one", dir)
	}
	return os.Chmod(dir, 0o700)
}
