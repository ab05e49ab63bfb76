package tools

import (
	"encoding/json"
	"slices"
)

// schema has only the keywords that every model API accepts; decode enforces the rest.
type schema struct {
	Type        string            `json:"type"`
	Description string            `json:"description,omitempty"`
	Enum        []string          `json:"enum,omitempty"`
	Items       *schema           `json:"items,omitempty"`
	Properties  map[string]schema `json:"properties,omitzero"`
	Required    []string          `json:"required,omitempty"`
}

// InputSchema returns the JSON Schema of the tool's arguments.
func (t *Tool) InputSchema() json.RawMessage {
	root := schema{Type: "object", Properties: map[string]schema{}}
	for _, p := range t.params {
		s := schema{Type: p.kind.schema, Description: p.doc, Enum: p.enum}
		if s.Type == "array" {
			s.Items = &schema{Type: "string"}
		}
		// A string's upper bound alone is rarely met, and not worth a host's context.
		if span := p.span(); span != "" && p.doc != "" && (s.Type != "string" || p.min > 0) {
			s.Description += "," + span
		}
		root.Properties[p.name] = s
		if p.required {
			root.Required = append(root.Required, p.name)
		}
	}
	return encode(root)
}

// Choices returns the values that an argument may have, or nil if they are not listed.
func (t *Tool) Choices(argument string) []string {
	for _, p := range t.params {
		if p.name == argument {
			return slices.Clone(p.enum)
		}
	}
	return nil
}

// OutputSchema describes every tool's result. It is only the envelope, because
// a host sends each listed schema to the model; docs/reference/tools.md has the full shapes.
const OutputSchema = `{"type":"object","properties":{"analysis":{"type":"object"},` +
	`"agent_guidance":{"type":"object"},"provenance":{"type":"object"}},"required":["analysis","agent_guidance","provenance"]}`
