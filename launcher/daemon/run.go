package daemon

import (
	"fmt"
	"log"
	"os"
	"os/signal"
	"syscall"
	"time"

	"swarmforge/internal/durable"
	"swarmforge/internal/lock"
	"swarmforge/internal/project"
	"swarmforge/internal/run"
)

// Engine is the work that a daemon does.
type Engine interface {
	// Step does what is due, and returns how long until more may be.
	Step() time.Duration
	Close()
}

// longestWait bounds how long the stop file goes unseen.
const longestWait = time.Second

// Run is the daemon's life. It waits for its turn, and then steps an engine
// until it is stopped. The engine may call poke from any goroutine to be
// stepped at once.
func Run(p project.Project, assemble func(poke func()) (Engine, error)) error {
	leave, err := lock.Share(path(p, aliveLock))
	if err != nil {
		return err
	}
	defer leave()
	release, err := lock.Take(path(p, writerLock))
	if err != nil {
		return err
	}
	defer release()
	if stopped(p) {
		return nil
	}
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, syscall.SIGTERM, syscall.SIGINT)
	// A daemon that dies as soon as it starts must not keep a core busy.
	if info, err := os.Stat(path(p, pidFile)); err == nil && time.Since(info.ModTime()).Abs() < time.Second {
		time.Sleep(250 * time.Millisecond)
	}

	pokes := make(chan struct{}, 1)
	engine, err := assemble(func() {
		select {
		case pokes <- struct{}{}:
		default:
		}
	})
	if err != nil {
		return err
	}
	defer engine.Close()
	standby := keepStandby(p, nil)
	if err := durable.WriteCache(path(p, pidFile), fmt.Appendln(nil, os.Getpid())); err != nil {
		log.Print(err)
	}
	log.Printf("started as pid %d", os.Getpid())
	defer preventSleep()()

	timer := time.NewTimer(0)
	for checked := time.Now(); ; timer.Reset(min(engine.Step(), longestWait)) {
		killed := false
		select {
		case <-pokes:
		case <-timer.C:
		case <-signals:
			killed = true
		}
		if !killed && time.Since(checked) < longestWait/4 {
			continue
		}
		checked = time.Now()
		if stopped(p) {
			if standby != nil {
				standby.Kill()
			}
			log.Print("stopped")
			_ = os.Remove(path(p, pidFile))
			return nil
		}
		if standby = keepStandby(p, standby); killed {
			return nil
		}
	}
}

// keepStandby returns the waiting copy, which it starts if that is gone.
func keepStandby(p project.Project, standby *run.Process) *run.Process {
	if standby != nil {
		select {
		case <-standby.Done():
		default:
			return standby
		}
	}
	standby, err := spawn(p)
	if err != nil {
		log.Printf("start the standby daemon: %v", err)
	}
	return standby
}
