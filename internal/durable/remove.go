package durable

import "os"

// Remove deletes a file without the wait, like Move.
func Remove(path string) error {
	step()
	return os.Remove(path)
}
