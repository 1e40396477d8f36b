package mockmodel

import (
	"io"

	"github.com/tidwall/gjson"
)

func parseResponses(doc gjson.Result, r *Request) {
	r.add("system", doc.Get("instructions").String())
	r.offer(doc.Get("tools.#.name"))
	for _, item := range doc.Get("input").Array() {
		switch item.Get("type").String() {
		case "message", "":
			r.add(item.Get("role").String(), flatten(item.Get("content")))
		case "function_call":
			r.add("assistant", item.Get("name").String()+" "+item.Get("arguments").String())
		case "function_call_output":
			r.add("tool", flatten(item.Get("output")))
		}
	}
}

func writeResponses(w io.Writer, a answer) {
	event(w, "response.created", object{"response": object{"id": a.id, "model": a.model}})
	if a.text != "" {
		event(w, "response.output_item.done", object{"item": object{
			"type": "message", "id": "msg_" + a.id, "role": "assistant",
			"content": []object{{"type": "output_text", "text": a.text}},
		}})
	}
	if a.call != nil {
		event(w, "response.output_item.done", object{"item": object{
			"type": "function_call", "call_id": "call_" + a.id, "name": a.call.Name, "arguments": encode(a.call.Input),
		}})
	}
	event(w, "response.completed", object{"response": object{"id": a.id, "model": a.model, "usage": object{
		"input_tokens":          a.usage.prompt(),
		"input_tokens_details":  object{"cached_tokens": a.usage.CacheRead, "cache_write_tokens": a.usage.CacheWrite},
		"output_tokens":         a.usage.completion(),
		"output_tokens_details": object{"reasoning_tokens": a.usage.Reasoning},
		"total_tokens":          a.usage.Total(),
	}}})
}
