package realcli

import (
	"errors"
	"fmt"
	"net"
	"os"
	"runtime"
	"syscall"

	"golang.org/x/sys/unix"

	"swarmforge/internal/run"
)

// setupVar marks the short run that prepares the namespace. Its value becomes binVar's.
const setupVar = "SWARM_REALCLI_SETUP"

// isolate returns only on failure.
func isolate() error {
	runtime.LockOSThread() // the death signal and capabilities belong to a thread
	self, err := run.Self()
	if err != nil {
		return err
	}
	if bin := os.Getenv(setupVar); bin != "" {
		return settle(self, bin)
	}
	bin, err := fetch()
	if err != nil {
		return err
	}
	attr := &os.ProcAttr{
		Env:   append(os.Environ(), setupVar+"="+bin),
		Files: []*os.File{os.Stdin, os.Stdout, os.Stderr},
		Sys:   &syscall.SysProcAttr{Cloneflags: unix.CLONE_NEWNET, Pdeathsig: unix.SIGKILL},
	}
	child, err := os.StartProcess(self, os.Args, attr)
	if errors.Is(err, unix.EPERM) { // not root: keep our ids in a user namespace
		attr.Sys.Cloneflags |= unix.CLONE_NEWUSER
		attr.Sys.UidMappings = []syscall.SysProcIDMap{{ContainerID: os.Getuid(), HostID: os.Getuid(), Size: 1}}
		attr.Sys.GidMappings = []syscall.SysProcIDMap{{ContainerID: os.Getgid(), HostID: os.Getgid(), Size: 1}}
		attr.Sys.AmbientCaps = []uintptr{unix.CAP_NET_ADMIN}
		child, err = os.StartProcess(self, os.Args, attr)
	}
	if err != nil {
		return fmt.Errorf("make a network namespace: %w; allow unprivileged user namespaces", err)
	}
	state, err := child.Wait()
	if err == nil {
		os.Exit(state.ExitCode())
	}
	return err
}

// settle brings loopback up, and starts the program over without the
// capability that this took, because codex's sandbox refuses to run with it.
func settle(self, bin string) error {
	if err := errors.Join(os.Unsetenv(setupVar), raiseLoopback()); err != nil {
		return fmt.Errorf("bring loopback up: %w", err)
	}
	if err := unix.Prctl(unix.PR_CAP_AMBIENT, unix.PR_CAP_AMBIENT_CLEAR_ALL, 0, 0, 0); err != nil {
		return fmt.Errorf("drop capabilities: %w", err)
	}
	return unix.Exec(self, os.Args, append(os.Environ(), binVar+"="+bin))
}

func raiseLoopback() error {
	request, err := unix.NewIfreq("lo")
	if err != nil {
		return err
	}
	fd, err := unix.Socket(unix.AF_INET, unix.SOCK_DGRAM|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return err
	}
	request.SetUint16(unix.IFF_UP)
	return errors.Join(unix.IoctlIfreq(fd, unix.SIOCSIFFLAGS, request), unix.Close(fd))
}

func checkLoopbackOnly() error {
	interfaces, err := net.Interfaces()
	for _, i := range interfaces {
		if i.Flags&net.FlagUp != 0 && i.Flags&net.FlagLoopback == 0 {
			return fmt.Errorf("network interface %s is up; unset %s", i.Name, binVar)
		}
	}
	return err
}
