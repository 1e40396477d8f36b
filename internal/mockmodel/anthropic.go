package mockmodel

import (
	"io"

	"github.com/tidwall/gjson"
)

func parseAnthropic(doc gjson.Result, r *Request) {
	r.add("system", flatten(doc.Get("system")))
	r.offer(doc.Get("tools.#.name"))
	for _, m := range doc.Get("messages").Array() {
		role := m.Get("role").String()
		for _, block := range m.Get("content").Array() {
			switch block.Get("type").String() {
			case "":
				r.add(role, block.String())
			case "tool_use":
				r.add(role, block.Get("name").String()+" "+block.Get("input").Raw)
			case "tool_result":
				r.add("tool", flatten(block.Get("content")))
			default:
				r.add(role, block.Get("text").String())
			}
		}
	}
}

func writeAnthropic(w io.Writer, a answer) {
	usage := object{
		"input_tokens": a.usage.Input, "output_tokens": 1,
		"cache_read_input_tokens": a.usage.CacheRead, "cache_creation_input_tokens": a.usage.CacheWrite,
	}
	event(w, "message_start", object{"message": object{
		"id": a.id, "type": "message", "role": "assistant", "model": a.model, "content": []any{}, "usage": usage,
	}})
	index, stop := 0, "end_turn"
	block := func(start, delta object) {
		event(w, "content_block_start", object{"index": index, "content_block": start})
		event(w, "content_block_delta", object{"index": index, "delta": delta})
		event(w, "content_block_stop", object{"index": index})
		index++
	}
	if a.text != "" {
		block(object{"type": "text", "text": ""}, object{"type": "text_delta", "text": a.text})
	}
	if a.call != nil {
		stop = "tool_use"
		block(object{"type": "tool_use", "id": "toolu_" + a.id, "name": a.call.Name, "input": object{}},
			object{"type": "input_json_delta", "partial_json": encode(a.call.Input)})
	}
	usage["output_tokens"] = a.usage.completion()
	usage["output_tokens_details"] = object{"thinking_tokens": a.usage.Reasoning}
	event(w, "message_delta", object{"delta": object{"stop_reason": stop}, "usage": usage})
	event(w, "message_stop", object{})
}
