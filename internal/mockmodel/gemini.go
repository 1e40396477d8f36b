package mockmodel

import (
	"io"
	"strings"

	"github.com/tidwall/gjson"
)

// geminiModel returns NAME from a path that ends in /models/NAME:METHOD.
func geminiModel(path string) string {
	_, rest, _ := strings.Cut(path, "/models/")
	name, _, _ := strings.Cut(rest, ":")
	return name
}

func parseGemini(doc gjson.Result, r *Request) {
	r.add("system", flatten(doc.Get("systemInstruction.parts")))
	r.offer(doc.Get("tools.#.functionDeclarations.#.name|@flatten"))
	for _, m := range doc.Get("contents").Array() {
		role := m.Get("role").String()
		for _, part := range m.Get("parts").Array() {
			r.add(role, part.Get("text").String())
			if call := part.Get("functionCall"); call.Exists() {
				r.add(role, call.Get("name").String()+" "+call.Get("args").Raw)
			}
			if result := part.Get("functionResponse.response"); result.Exists() {
				r.add("tool", result.Get("output").String()+result.Get("error").String())
			}
		}
	}
}

func streamGemini(w io.Writer, a answer) { data(w, geminiBody(a)) }

func writeGemini(w io.Writer, a answer) {
	_, _ = io.WriteString(w, geminiBody(a)) // a client that left needs no answer
}

func geminiBody(a answer) string {
	var parts []object
	if a.text != "" {
		parts = append(parts, object{"text": a.text})
	}
	if a.call != nil {
		parts = append(parts, object{"functionCall": object{"name": a.call.Name, "args": a.call.Input}})
	}
	return encode(object{
		"responseId": a.id, "modelVersion": a.model,
		"candidates": []object{{"content": object{"role": "model", "parts": parts}, "finishReason": "STOP"}},
		"usageMetadata": object{
			"promptTokenCount": a.usage.prompt(), "cachedContentTokenCount": a.usage.CacheRead,
			"candidatesTokenCount": a.usage.Output, "thoughtsTokenCount": a.usage.Reasoning,
			"totalTokenCount": a.usage.Total(),
		},
	})
}
