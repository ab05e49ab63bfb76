//go:build linux && amd64

package hosts

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"path"
	"strings"
	"sync"
)

// The port is private to each run's network namespace.
const (
	modelAddress = "127.0.0.1:8399"
	modelURL     = "http://" + modelAddress
)

type object = map[string]any

// A step is one answer of the model: a tool call or, with no Tool, the end of its turn.
type step struct {
	Tool      string
	Args      object
	Script    string // in the place of Args, for a tool that takes free text
	Namespace string // the Responses API groups tools
	When      string // the step waits for a request that holds this text, such as a subagent's
}

// A model answers each request that offers tools with its next step, and keeps those requests.
// Any other request, such as one for a title, is answered "done".
type model struct {
	sync.Mutex
	steps []step
	turns []string
}

// streams gives, by the last part of an API's path, the events of an answer.
var streams = map[string]func(s step, id string) []object{
	"messages": messagesEvents, "responses": responsesEvents, "completions": chatEvents, "streamGenerateContent": geminiEvents,
}

func (m *model) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(r.Body)
	if err != nil || r.Method != http.MethodPost {
		http.NotFound(w, r)
		return
	}
	method := path.Base(strings.ReplaceAll(r.URL.Path, ":", "/"))
	events := streams[method]
	if events == nil { // a count of tokens, or one of Gemini's side questions
		answer := geminiEvents(step{}, "")[0]
		answer["input_tokens"], answer["totalTokens"] = 1, 1
		w.Header().Set("Content-Type", "application/json")
		io.WriteString(w, toJSON(answer))
		return
	}
	w.Header().Set("Content-Type", "text/event-stream")
	for _, event := range events(m.next(string(body))) {
		if kind, ok := event["type"]; ok {
			fmt.Fprintf(w, "event: %s\n", kind)
		}
		fmt.Fprintf(w, "data: %s\n\n", toJSON(event))
	}
	if method == "completions" {
		io.WriteString(w, "data: [DONE]\n\n")
	}
}

func (m *model) next(request string) (s step, id string) {
	m.Lock()
	defer m.Unlock()
	if len(toolsOf(request)) == 0 {
		return step{}, "side"
	}
	if len(m.steps) > 0 && strings.Contains(request, m.steps[0].When) {
		s, m.steps = m.steps[0], m.steps[1:]
	}
	m.turns = append(m.turns, request)
	return s, fmt.Sprint(len(m.turns))
}

// toolsOf returns the names of the tools that a request offers, wherever its API keeps them.
func toolsOf(request string) []string {
	type tool struct {
		Name                 string
		Function             struct{ Name string }
		Tools                []tool
		FunctionDeclarations []tool
	}
	var body struct{ Tools, Input []tool }
	json.Unmarshal([]byte(request), &body) // a part of another shape holds no tool
	var names []string
	var add func([]tool)
	add = func(tools []tool) {
		for _, t := range tools {
			if name := t.Name + t.Function.Name; name != "" {
				names = append(names, name)
			}
			add(t.Tools)
			add(t.FunctionDeclarations)
		}
	}
	add(body.Tools)
	for _, item := range body.Input {
		add(item.Tools)
	}
	return names
}

func messagesEvents(s step, id string) []object {
	block, delta, reason := object{"type": "text", "text": ""}, object{"type": "text_delta", "text": "done"}, "end_turn"
	if s.Tool != "" {
		block = object{"type": "tool_use", "id": "toolu_" + id, "name": s.Tool, "input": object{}}
		delta, reason = object{"type": "input_json_delta", "partial_json": toJSON(s.Args)}, "tool_use"
	}
	usage := object{"input_tokens": 1, "output_tokens": 1}
	message := object{"id": "msg_" + id, "type": "message", "role": "assistant", "model": "mock", "content": []object{}, "usage": usage}
	return []object{
		{"type": "message_start", "message": message},
		{"type": "content_block_start", "index": 0, "content_block": block},
		{"type": "content_block_delta", "index": 0, "delta": delta},
		{"type": "content_block_stop", "index": 0},
		{"type": "message_delta", "delta": object{"stop_reason": reason}, "usage": usage},
		{"type": "message_stop"},
	}
}

func responsesEvents(s step, id string) []object {
	item := object{"type": "message", "role": "assistant", "content": []object{{"type": "output_text", "text": "done"}}}
	switch {
	case s.Script != "":
		item = object{"type": "custom_tool_call", "call_id": "call_" + id, "name": s.Tool, "input": s.Script}
	case s.Tool != "":
		item = object{"type": "function_call", "call_id": "call_" + id, "name": s.Tool, "arguments": toJSON(s.Args)}
	}
	item["id"] = "item_" + id
	if s.Namespace != "" {
		item["namespace"] = s.Namespace
	}
	usage := object{"input_tokens": 1, "output_tokens": 1, "total_tokens": 2}
	return []object{
		{"type": "response.created", "response": object{"id": "resp_" + id}},
		{"type": "response.output_item.added", "output_index": 0, "item": item},
		{"type": "response.output_item.done", "output_index": 0, "item": item},
		{"type": "response.completed", "response": object{"id": "resp_" + id, "status": "completed", "output": []object{item}, "usage": usage}},
	}
}

func chatEvents(s step, id string) []object {
	delta, reason := object{"role": "assistant", "content": "done"}, "stop"
	if s.Tool != "" {
		call := object{"index": 0, "id": "call_" + id, "type": "function", "function": object{"name": s.Tool, "arguments": toJSON(s.Args)}}
		delta, reason = object{"role": "assistant", "tool_calls": []object{call}}, "tool_calls"
	}
	chunk := func(delta object, reason any) object {
		choice := object{"index": 0, "delta": delta, "finish_reason": reason}
		return object{"id": "chat_" + id, "object": "chat.completion.chunk", "created": 1, "model": "mock", "choices": []object{choice}}
	}
	last := chunk(object{}, reason)
	last["usage"] = object{"prompt_tokens": 1, "completion_tokens": 1, "total_tokens": 2}
	return []object{chunk(delta, nil), last}
}

func geminiEvents(s step, _ string) []object {
	part := object{"text": "done"}
	if s.Tool != "" {
		part = object{"functionCall": object{"name": s.Tool, "args": s.Args}}
	}
	candidate := object{"index": 0, "content": object{"role": "model", "parts": []object{part}}, "finishReason": "STOP"}
	return []object{{"candidates": []object{candidate}, "usageMetadata": object{"promptTokenCount": 1, "candidatesTokenCount": 1, "totalTokenCount": 2}}}
}
