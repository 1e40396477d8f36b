package realcli

import (
	"os"
	"path/filepath"

	"swarmforge/internal/testbed"
)

// Bed puts swarm's programs, built from the checkout, in the box, and returns
// the box as a testbed. Close the bed before the box.
func (b *Box) Bed() (*testbed.Bed, error) {
	bin, err := testbed.Bin()
	if err != nil {
		return nil, err
	}
	// Not the helpers' names: agents must get those from the launcher.
	for _, name := range []string{"swarm", "close-swarm", "sf-queue", "sf-tokens"} {
		if err := os.Symlink(filepath.Join(bin, name), filepath.Join(b.Bin, name)); err != nil {
			return nil, err
		}
	}
	b.Environ = append(b.Environ, "TMUX_TMPDIR="+b.Dir+"/tmp", "GOFLAGS=-buildvcs=false")
	return &testbed.Bed{Work: b.Dir, Project: b.Project, Environ: b.Environ}, nil
}
