// Package mockmodel is a scripted model server for running real agent CLIs
// with no account. It speaks the Anthropic, Responses, chat and Gemini wires
// on loopback, and shows them all to a script in one form.
package mockmodel

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/tidwall/gjson"
)

const keyPrefix = "dummy-key-for-the-mock-"

// Key returns the API key by which the server knows a CLI and its tools.
func Key(cli string) string { return keyPrefix + cli }

// Script decides the model's replies. It is called for one request at a time,
// so it must not block: a Reply can wait instead.
type Script func(Request) Reply

// Exchange is a request and what was served for it.
type Exchange struct {
	Request Request
	Reply   Reply
	ID      string // the response's id on the wire
	Usage   Usage  // zero for an error
	// Aside marks a request that offered no tools, such as one for a title.
	// The server answers those itself.
	Aside bool
	// Served is false while the reply waits, and if the CLI gave up on it.
	Served bool
}

// Server is a running mock.
type Server struct {
	URL string

	http     *httptest.Server
	scripted sync.Mutex // held while the script runs
	script   Script
	mu       sync.Mutex
	log      []Exchange
}

// Start serves script on a free loopback port until Close.
func Start(script Script) *Server {
	s := &Server{script: script}
	s.http = httptest.NewServer(http.HandlerFunc(s.serve))
	s.URL = s.http.URL
	return s
}

// Close stops the server and drops any reply that is waiting.
func (s *Server) Close() {
	_ = s.http.Config.Close() // its listener is ours alone
	s.http.Close()
}

// Exchanges returns everything that was asked so far, oldest first.
func (s *Server) Exchanges() []Exchange {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.log)
}

// Requests returns the requests that went to the script, oldest first.
func (s *Server) Requests() []Request {
	var requests []Request
	for _, e := range s.Exchanges() {
		if !e.Aside {
			requests = append(requests, e.Request)
		}
	}
	return requests
}

func (s *Server) serve(w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(r.Body)
	wire, known := wireOf(r.URL.Path)
	if err != nil || !known {
		http.NotFound(w, r)
		return
	}
	key := cmp.Or(r.Header.Get("X-Api-Key"), r.Header.Get("X-Goog-Api-Key"), r.Header.Get("Authorization"))
	doc := gjson.ParseBytes(body)
	req := Request{Model: cmp.Or(doc.Get("model").String(), geminiModel(r.URL.Path)), Bytes: len(body), Body: string(body), Time: time.Now()}
	_, req.CLI, _ = strings.Cut(key, keyPrefix)
	wire.parse(doc, &req)

	n, e := s.record(wire, req)
	if !wait(r.Context(), e.Reply) {
		return
	}
	s.mu.Lock()
	s.log[n].Served = true
	s.mu.Unlock()

	maps.Copy(w.Header(), e.Reply.Header)
	if e.Reply.Status != 0 {
		refuse(w, e.Reply)
		return
	}
	w.Header().Set("Content-Type", wire.contentType)
	wire.write(w, answer{e.ID, req.Model, e.Reply.Text, e.Reply.call(req.CLI), e.Usage})
}

// record gets the reply to req and logs both.
func (s *Server) record(wire wire, req Request) (int, Exchange) {
	s.scripted.Lock()
	defer s.scripted.Unlock()
	e := Exchange{Request: req, Reply: Reply{Text: `{"title":"Scripted work"}`}, Aside: len(req.Tools) == 0}
	if !e.Aside {
		e.Reply = s.script(req)
	}
	if e.Reply.call(req.CLI) == nil {
		e.Reply.Text = cmp.Or(e.Reply.Text, "OK.") // CLIs retry an empty reply
	}

	s.mu.Lock()
	defer s.mu.Unlock()
	n := len(s.log)
	e.ID = fmt.Sprintf("mock_%06d", n+1)
	if k := n % 97; e.Reply.Status == 0 {
		e.Usage = *cmp.Or(e.Reply.Usage, &Usage{1000 + 7*k, 200 + 3*k, 3000 + 11*k, 500 + 5*k, 20 + k})
	}
	if wire.noCacheWrites {
		e.Usage.CacheWrite = 0
	}
	s.log = append(s.log, e)
	return n, e
}

// wait reports whether the client is still there when the reply is due.
func wait(ctx context.Context, reply Reply) bool {
	select {
	case <-time.After(reply.Delay):
	case <-ctx.Done():
	}
	if reply.Hold != nil {
		select {
		case <-reply.Hold:
		case <-ctx.Done():
		}
	}
	return ctx.Err() == nil
}

// refuse writes an error in a shape that the clients of all four wires read.
func refuse(w http.ResponseWriter, reply Reply) {
	kind := "api_error"
	if reply.Status == http.StatusTooManyRequests {
		kind = "rate_limit_error"
	}
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(reply.Status)
	body := reply.Text
	if !json.Valid([]byte(body)) {
		body = encode(object{"type": "error", "error": object{"type": kind, "code": reply.Status, "message": reply.Text}})
	}
	_, _ = io.WriteString(w, body) // a client that left needs no answer
}
