package post

// Troubled reports whether a delivery has failed, and waits for a Rescan.
func (o *Office) Troubled() bool { return len(o.troubled) > 0 }
