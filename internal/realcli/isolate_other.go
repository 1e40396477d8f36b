//go:build !linux

package realcli

import "errors"

func isolate() error { return errors.New("network namespaces need Linux") }

func checkLoopbackOnly() error { return isolate() }
