package terminal

import (
	"errors"
	"io/fs"
	"os"
	"slices"
	"strings"

	"swarmforge/internal/durable"
	"swarmforge/internal/project"
	"swarmforge/internal/tmux"
)

const windowsFile = "windows.json"

// missesToClose is at how many looks in a row a window must be missing to count
// as closed, so that one slip of a backend does not stop a swarm.
const missesToClose = 2

// Session is what tmux tells of a role's session.
type Session struct {
	// Instance differs once the session or its server has been made anew.
	Instance string
	Attached bool
}

// listSessions returns the sessions that exist, by name.
func listSessions(r tmux.Runner) (map[string]Session, error) {
	out, err := r.Run(tmux.Command{"list-sessions", "-F", "#{pid}#{session_id} #{session_attached} #{session_name}"})
	sessions := map[string]Session{}
	for line := range strings.Lines(out) {
		if f := strings.Fields(line); len(f) == 3 {
			sessions[f[2]] = Session{Instance: f[0], Attached: f[1] != "0"}
		}
	}
	return sessions, err
}

// window is one that a backend has opened.
type window struct {
	ID       string `json:"id"`
	Instance string `json:"instance"`
	misses   int
}

// record is the open windows. It is on disk, so that they outlive a daemon.
type record struct {
	Backend *Backend           `json:"backend"`
	Windows map[string]*window `json:"windows"` // by role
}

func readRecord(p project.Project) (record, error) {
	r := record{Windows: map[string]*window{}}
	if err := durable.ReadJSON(p.State(windowsFile), &r); !errors.Is(err, fs.ErrNotExist) {
		return r, err
	}
	return r, nil
}

// close closes a role's window, as far as its backend can.
func (r record) close(role string) {
	if w := r.Windows[role]; w != nil && w.ID != "" && r.Backend.Tracks {
		_, _ = r.Backend.call("terminal_close_window", w.ID) // the person may have closed it
	}
	delete(r.Windows, role)
}

// CloseAll closes the windows of a swarm whose daemon has stopped.
func CloseAll(p project.Project) error {
	r, _ := readRecord(p) // if it is damaged, the windows stay open
	for role := range r.Windows {
		r.close(role)
	}
	return os.RemoveAll(p.State(windowsFile))
}

// Keeper opens windows, and reopens them. It is for one goroutine at a time.
type Keeper struct {
	Project project.Project
	Backend *Backend
	// Visible are the roles that get a window, and First the first role of all.
	Visible []string
	First   string

	open record
}

// tend gives each visible role that has a session its window. It reports whether
// the person has closed the first role's, which asks for the swarm to stop.
func (k *Keeper) tend(sessions map[string]Session) (quit bool, err error) {
	if k.open.Backend == nil {
		k.adopt()
	}
	sibling := ""
	for _, role := range k.Visible {
		session, ok := sessions[project.Session(role)]
		if !ok {
			continue
		}
		w := k.open.Windows[role]
		if w != nil && w.Instance == session.Instance {
			if err := k.look(w, session); err != nil {
				return false, err
			}
			if w.misses < missesToClose {
				sibling = w.ID
				continue
			}
			if role == k.First {
				return true, nil
			}
		}
		if sibling, err = k.reopen(role, session, sibling); err != nil {
			return false, err
		}
	}
	return false, nil
}

// adopt takes over the windows of an earlier daemon that are still wanted.
func (k *Keeper) adopt() {
	k.open, _ = readRecord(k.Project) // if it is damaged, they are opened again
	for role := range k.open.Windows {
		if k.open.Backend.Name != k.Backend.Name || !slices.Contains(k.Visible, role) {
			k.open.close(role)
		}
	}
	k.open.Backend = k.Backend
}

// look counts a miss if a window is gone. Asking the backend costs far more
// than asking tmux, so a session that has a client is taken to have its window.
func (k *Keeper) look(w *window, session Session) (err error) {
	exists := session.Attached || !k.Backend.Tracks || w.ID == ""
	if !exists {
		exists, err = k.Backend.ask("terminal_window_exists", w.ID)
	}
	if w.misses++; exists || err != nil {
		w.misses = 0
	}
	return err
}

func (k *Keeper) reopen(role string, session Session, sibling string) (id string, err error) {
	k.open.close(role)
	if id, err = k.Backend.call("terminal_open_session", project.Session(role), project.Title(role), sibling); err != nil {
		return "", err
	}
	k.open.Windows[role] = &window{ID: id, Instance: session.Instance}
	return id, durable.WriteJSON(k.Project.State(windowsFile), k.open)
}
