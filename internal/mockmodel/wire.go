package mockmodel

import (
	"encoding/json"
	"fmt"
	"io"
	"strings"

	"github.com/tidwall/gjson"
)

type object = map[string]any

// wire is one provider's protocol.
type wire struct {
	parse         func(gjson.Result, *Request)
	write         func(io.Writer, answer)
	contentType   string
	noCacheWrites bool
}

// answer is a reply that is ready for a wire.
type answer struct {
	id, model, text string
	call            *Call
	usage           Usage
}

func wireOf(path string) (wire, bool) {
	const stream = "text/event-stream"
	w, ok := map[string]wire{
		"messages":              {parseAnthropic, writeAnthropic, stream, false},
		"responses":             {parseResponses, writeResponses, stream, false},
		"completions":           {parseChat, writeChat, stream, false},
		"streamGenerateContent": {parseGemini, streamGemini, stream, true},
		"generateContent":       {parseGemini, writeGemini, "application/json", true},
	}[path[strings.LastIndexAny(path, "/:")+1:]]
	return w, ok
}

// event writes a server-sent event that is named after its type.
func event(w io.Writer, kind string, fields object) {
	fields["type"] = kind
	_, _ = fmt.Fprintf(w, "event: %s\n", kind) // a client that left needs no answer
	data(w, encode(fields))
}

func data(w io.Writer, payload string) {
	_, _ = fmt.Fprintf(w, "data: %s\n\n", payload)
}

func encode(v any) string {
	b, err := json.Marshal(v)
	if err != nil {
		panic("mockmodel: a tool call's input is not JSON: " + err.Error())
	}
	return string(b)
}
