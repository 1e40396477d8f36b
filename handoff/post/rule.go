package post

// HoldBy adds a rule, which is asked after the office's own.
func (o *Office) HoldBy(rule HoldRule) { o.holds = append(o.holds, rule) }
