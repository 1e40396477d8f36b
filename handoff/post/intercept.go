package post

import "encoding/json"

// Intercept is Handle for a request that has a handler already, which serve
// gets as next.
func Intercept[Args any](o *Office, op string, serve func(args Args, next func() (string, error)) (string, error)) {
	h := o.handlers[op]
	Handle(o, op, h.who, func(from string, raw json.RawMessage) (string, error) {
		var args Args
		if err := json.Unmarshal(raw, &args); err != nil {
			return "", err
		}
		return serve(args, func() (string, error) { return h.serve(from, raw) })
	})
}
