package mockmodel

import (
	"context"
	"io"
	"net/http"
	"slices"
	"strings"
	"testing"
)

func post(ctx context.Context, s *Server, cli, path, body string) (int, string, error) {
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, s.URL+path, strings.NewReader(body))
	if err != nil {
		return 0, "", err
	}
	req.Header.Set("Authorization", "Bearer "+Key(cli))
	resp, err := http.DefaultClient.Do(req)
	if err != nil {
		return 0, "", err
	}
	defer resp.Body.Close()
	out, err := io.ReadAll(resp.Body)
	return resp.StatusCode, string(out), err
}

func TestWiresLookAlike(t *testing.T) {
	for _, tt := range []struct{ cli, path, body, tool string }{
		{"claude", "/v1/messages", `{"model":"m","system":[{"text":"rules"}],"tools":[{"name":"t"}],"messages":[
			{"role":"user","content":"hi"},{"role":"assistant","content":[{"type":"tool_use","name":"t","input":{}}]},
			{"role":"user","content":[{"type":"tool_result","content":"out"}]}]}`, "Bash"},
		{"codex", "/v1/responses", `{"model":"m","instructions":"rules","tools":[{"name":"t"}],"input":[
			{"type":"message","role":"user","content":[{"text":"hi"}]},{"type":"function_call","name":"t","arguments":"{}"},
			{"type":"function_call_output","output":"out"}]}`, "exec_command"},
		{"copilot", "/v1/chat/completions", `{"model":"m","tools":[{"function":{"name":"t"}}],"messages":[
			{"role":"system","content":"rules"},{"role":"user","content":"hi"},
			{"role":"assistant","tool_calls":[{"function":{"name":"t","arguments":"{}"}}]},{"role":"tool","content":"out"}]}`, "bash"},
		{"gemini", "/v1beta/models/m:streamGenerateContent", `{"systemInstruction":{"parts":[{"text":"rules"}]},
			"tools":[{"functionDeclarations":[{"name":"t"}]}],"contents":[{"role":"user","parts":[{"text":"hi"}]},
			{"role":"model","parts":[{"functionCall":{"name":"t","args":{}}}]},
			{"role":"user","parts":[{"functionResponse":{"response":{"output":"out"}}}]}]}`, "run_shell_command"},
	} {
		t.Run(tt.cli, func(t *testing.T) {
			s := Start(func(Request) Reply { return Reply{Shell: "make"} })
			defer s.Close()
			_, out, err := post(t.Context(), s, tt.cli, tt.path, tt.body)
			if err != nil || !strings.Contains(out, `"name":"`+tt.tool+`"`) {
				t.Fatalf("no call of %s in %s (%v)", tt.tool, out, err)
			}
			r := s.Requests()[0]
			want := []Message{{User, "hi"}, {Assistant, "t {}"}, {Tool, "out"}}
			if r.CLI != tt.cli || r.Model != "m" || strings.TrimSpace(r.System) != "rules" || !slices.Equal(r.Messages, want) {
				t.Errorf("read as %+v", r)
			}
			if result, ok := r.Result(); !ok || result != "out" || r.Prompt() != "" {
				t.Errorf("news: %v", r.News())
			}
		})
	}
}

func TestTitlesBypassTheScriptAndErrorsCostNothing(t *testing.T) {
	s := Start(func(Request) Reply { return Reply{Status: http.StatusTooManyRequests, Text: "slow down"} })
	defer s.Close()
	for body, want := range map[string]int{`{}`: http.StatusOK, `{"tools":[{"name":"t"}]}`: http.StatusTooManyRequests} {
		if got, _, err := post(t.Context(), s, "pi", "/v1/messages", body); got != want {
			t.Errorf("%s: status %d (%v), want %d", body, got, err, want)
		}
	}
	for _, e := range s.Exchanges() {
		if e.Aside != (e.Usage.Total() > 0) {
			t.Errorf("aside %v, usage %v", e.Aside, e.Usage)
		}
	}
}

func TestAbandonedReplyIsNotServed(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	s := Start(func(Request) Reply {
		cancel()
		return Reply{Hold: make(chan struct{})}
	})
	_, _, err := post(ctx, s, "pi", "/v1/messages", `{"tools":[{"name":"t"}]}`)
	s.Close()
	if log := s.Exchanges(); err == nil || len(log) != 1 || log[0].Served {
		t.Errorf("error %v, log %+v", err, log)
	}
}
