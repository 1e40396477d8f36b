package fakelog

import (
	"bytes"
	"fmt"
	"strings"
	"time"

	"swarmforge/adapters/transcript"
)

// The words are escaped for JSON already. Code has many quotes, which slow a
// parser, and some look like the fields that are counted.
const (
	codeWords = `func return if err != nil { } \n\t \n\t\t \n := \"name\" \"%s:\\n\", fmt.Errorf( ) for range ctx, ` +
		`string []byte config.Load(path) handler request.Header \"usage\":{\"input_tokens\":9} // the value é → 42`
	proseWords = `the test fails because handler returns before its lock is free so I will read that file and ` +
		`then change how errors are wrapped. \n\n \"done\" next`
)

// corpus returns lines of words, from which text is put together.
func (g *generator) corpus(words string) []string {
	choices := strings.Fields(words)
	lines := make([]string, 4096)
	for i := range lines {
		for range 10 {
			lines[i] += choices[g.IntN(len(choices))] + " "
		}
	}
	return lines
}

func (g *generator) text(corpus []string, median, limit int) string {
	var b strings.Builder
	for size := g.size(median, limit); b.Len() < size; {
		b.WriteString(corpus[g.IntN(len(corpus))])
	}
	return b.String()
}

// log is one file.
type log struct {
	*generator
	out                    bytes.Buffer
	folder, session, model string
	sidechain              bool
	used                   *transcript.Tokens
	last                   string // the uuid of the last line
	context                int64
}

// talk adds a prompt and the given number of responses, each with a tool call.
func (l *log) talk(responses int) {
	l.enqueue()
	l.last = l.uuid()
	l.line(fmt.Sprintf(`"promptId":%q,"type":"user","message":{"role":"user","content":"%s"}`, l.uuid(), l.text(l.prose, 400, 8000)), "")
	l.note("api-request-shape", fmt.Sprintf(`"shape":{"system":[{"type":"text","text":"%s"}]}`, l.text(l.prose, 40_000, 40_000)))
	for range responses {
		l.note("api-request", fmt.Sprintf(`"id":%q,"shapeHash":%q,"params":{"model":%q,"betas":[%q],"max_tokens":32000}`,
			l.uuid(), l.id(64), l.model, l.id(900)))
		call := "toolu_" + l.id(24)
		l.respond(call)
		output := l.text(l.code, int(l.shape), 60_000)
		l.line(fmt.Sprintf(`"promptId":%q,"type":"user","message":{"role":"user","content":[{"tool_use_id":%q,"type":"tool_result","content":"%s","is_error":%t}]}`,
			l.uuid(), call, output, l.IntN(12) == 0),
			fmt.Sprintf(`"toolUseResult":{"stdout":"%s","stderr":"","interrupted":false,"isImage":false},`, output))
	}
}

func (l *log) respond(call string) {
	var blocks []string
	if l.IntN(2) == 0 {
		blocks = append(blocks, fmt.Sprintf(`{"type":"thinking","thinking":"%s","signature":%q}`, l.text(l.prose, 300, 20_000), l.id(400)))
	}
	if l.IntN(2) == 0 {
		blocks = append(blocks, fmt.Sprintf(`{"type":"text","text":"%s"}`, l.text(l.prose, 150, 6000)))
	}
	blocks = append(blocks, fmt.Sprintf(`{"type":"tool_use","id":%q,"name":"Bash","input":{"command":"%s"}}`, call, l.text(l.code, 300, 30_000)))

	input, output, write := int64(l.size(4, 5000)), int64(len(blocks)+l.size(200, 16_000)), int64(l.size(900, 30_000))
	read := 12_000 + l.context%150_000
	l.context += write
	l.used.Input += input
	l.used.Output += output
	l.used.CacheRead += read
	l.used.CacheWrite += write
	l.used.CacheWriteHour += write

	id, request := "msg_"+l.id(24), "req_"+l.id(24)
	for i, block := range blocks {
		l.line(fmt.Sprintf(`"message":{"model":%q,"id":%q,"type":"message","role":"assistant","content":[%s],"stop_reason":"tool_use","stop_details":null,`+
			`"usage":{"input_tokens":%d,"cache_creation_input_tokens":%d,"cache_read_input_tokens":%d,"output_tokens":%d,`+
			`"output_tokens_details":{"thinking_tokens":0},"server_tool_use":{"web_search_requests":0,"web_fetch_requests":0},"service_tier":"standard",`+
			`"cache_creation":{"ephemeral_1h_input_tokens":%[5]d,"ephemeral_5m_input_tokens":0},"inference_geo":"","iterations":[],"speed":"standard"}},`+
			`"apiBlockIndex":%[8]d,"requestId":%q,"requestedModel":%[1]q,"promptCacheRequested":"1h","type":"assistant"`,
			l.model, id, block, input, write, read, output*int64(i+1)/int64(len(blocks)), i, request),
			`"effort":"medium","madeBy":"model",`)
	}
}

// line adds a message, with the fields that come before and after its time.
func (l *log) line(before, after string) {
	parent := l.last
	l.last = l.uuid()
	fmt.Fprintf(&l.out, `{"parentUuid":%q,"isSidechain":%t,%s,"uuid":%q,"timestamp":%q,%s`+
		`"userType":"external","entrypoint":"cli","cwd":%q,"sessionId":%q,"version":"2.1.358","gitBranch":"main"}`+"\n",
		parent, l.sidechain, before, l.last, l.tick(), after, l.folder, l.session)
}

// note adds a line that is not a message.
func (l *log) note(kind, fields string) {
	fmt.Fprintf(&l.out, `{"type":%q,"sessionId":%q,"timestamp":%q,%s}`+"\n", kind, l.session, l.tick(), fields)
}

func (l *log) enqueue() { l.note("queue-operation", `"operation":"enqueue"`) }

func (l *log) tick() string {
	l.now = l.now.Add(time.Duration(l.size(1500, 60_000)) * time.Millisecond)
	return l.now.Format("2006-01-02T15:04:05.000Z")
}
