package mockmodel

import (
	"io"

	"github.com/tidwall/gjson"
)

func parseChat(doc gjson.Result, r *Request) {
	r.offer(doc.Get("tools.#.function.name"))
	for _, m := range doc.Get("messages").Array() {
		r.add(m.Get("role").String(), flatten(m.Get("content")))
		for _, call := range m.Get("tool_calls.#.function").Array() {
			r.add("assistant", call.Get("name").String()+" "+call.Get("arguments").String())
		}
	}
}

func writeChat(w io.Writer, a answer) {
	chunk := func(delta object, finish, usage any) {
		data(w, encode(object{
			"id": a.id, "object": "chat.completion.chunk", "created": 1, "model": a.model, "usage": usage,
			"choices": []object{{"index": 0, "delta": delta, "finish_reason": finish}},
		}))
	}
	chunk(object{"role": "assistant", "content": a.text}, nil, nil)
	finish := "stop"
	if a.call != nil {
		finish = "tool_calls"
		chunk(object{"tool_calls": []object{{
			"index": 0, "id": "call_" + a.id, "type": "function",
			"function": object{"name": a.call.Name, "arguments": encode(a.call.Input)},
		}}}, nil, nil)
	}
	chunk(object{}, finish, object{
		"prompt_tokens":             a.usage.prompt(),
		"prompt_tokens_details":     object{"cached_tokens": a.usage.CacheRead, "cache_write_tokens": a.usage.CacheWrite},
		"completion_tokens":         a.usage.completion(),
		"completion_tokens_details": object{"reasoning_tokens": a.usage.Reasoning},
		"total_tokens":              a.usage.Total(),
	})
	data(w, "[DONE]")
}
