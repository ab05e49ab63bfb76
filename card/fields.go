package card

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// A kind is the JSON type of a field.
type kind int

const (
	aString kind = iota
	aBoolean
	anObject
	stringList
	objectList
)

func (k kind) String() string {
	return [...]string{"a string", "true or false", "an object", "a list of strings", "a list of objects"}[k]
}

// A field is one member of an object. Members that no table lists are allowed, as in A2A.
type field struct {
	name    string
	kind    kind
	example string  // of its value; only a required field has one
	members []field // of the object, or of each in the list
}

const (
	exampleURL   = `"https://agents.example.com/a2a"`
	exampleModes = `["text/plain"]`
)

var commonFields = []field{
	{"name", aString, `"Trip planner"`, nil},
	{"description", aString, `"Plans and books trips"`, nil},
	{"version", aString, `"1.0.0"`, nil},
	{"capabilities", anObject, `{"streaming": false}`, []field{
		{"streaming", aBoolean, "", nil},
		{"pushNotifications", aBoolean, "", nil},
		{"stateTransitionHistory", aBoolean, "", nil},
		{"extendedAgentCard", aBoolean, "", nil},
		{"extensions", objectList, "", []field{
			{"uri", aString, `"https://example.com/extension/v1"`, nil},
			{"description", aString, "", nil},
			{"required", aBoolean, "", nil},
			{"params", anObject, "", nil},
		}},
	}},
	{"defaultInputModes", stringList, exampleModes, nil},
	{"defaultOutputModes", stringList, exampleModes, nil},
	{"skills", objectList, `[{"id": "book", "name": "Book", "description": "Books a trip", "tags": ["travel"]}]`, []field{
		{"id", aString, `"book"`, nil},
		{"name", aString, `"Book"`, nil},
		{"description", aString, `"Books a trip"`, nil},
		{"tags", stringList, `["travel"]`, nil},
		{"examples", stringList, "", nil},
		{"inputModes", stringList, "", nil},
		{"outputModes", stringList, "", nil},
	}},
	{"provider", anObject, "", []field{
		{"organization", aString, `"Example"`, nil},
		{"url", aString, `"https://example.com"`, nil},
	}},
	{"documentationUrl", aString, "", nil},
	{"iconUrl", aString, "", nil},
	{"signatures", objectList, "", []field{
		{"protected", aString, "the JWS header, in base64url", nil},
		{"signature", aString, "the JWS signature, in base64url", nil},
		{"header", anObject, "", nil},
	}},
}

var fields03 = []field{
	{"protocolVersion", aString, `"0.3.0"`, nil},
	{"url", aString, exampleURL, nil},
	{"preferredTransport", aString, "", nil},
	{"additionalInterfaces", objectList, "", []field{
		{"url", aString, exampleURL, nil},
		{"transport", aString, `"JSONRPC"`, nil},
	}},
	{"supportsAuthenticatedExtendedCard", aBoolean, "", nil},
}

var fields10 = []field{
	{"supportedInterfaces", objectList, `[{"url": ` + exampleURL + `, "protocolBinding": "JSONRPC", "protocolVersion": "1.0"}]`, []field{
		{"url", aString, exampleURL, nil},
		{"protocolBinding", aString, `"JSONRPC"`, nil},
		{"protocolVersion", aString, `"1.0"`, nil},
		{"tenant", aString, "", nil},
	}},
}

func (f field) required() bool { return f.example != "" }

func (f field) fix() string {
	if !f.required() {
		return "make it " + f.kind.String() + ", or remove it"
	}
	return "set it to " + f.kind.String() + ", such as " + f.example
}

// field checks one member of parent, and reports whether there was anything to check.
func (v *validator) field(parent object, prefix string, f field) bool {
	path := prefix + f.name
	value, present := parent[f.name]
	switch {
	case value == nil && !f.required():
		if present && v.shape03 {
			v.warn("%s is null, which the 0.3 schema rejects though clients read it as absent; remove it", path)
		}
		return false
	case present:
		v.value(value, path, f)
		if address, ok := value.(string); ok && f.name == "url" {
			v.checkAddress(parent, prefix, address)
		}
	default:
		fix := f.fix()
		for _, key := range slices.Sorted(maps.Keys(parent)) {
			if strings.EqualFold(strings.ReplaceAll(key, "_", ""), f.name) {
				fix = fmt.Sprintf("rename %s to %q", quote(key), f.name)
			}
		}
		v.fail(path, "is missing", fix)
	}
	return true
}

func (v *validator) value(value any, path string, f field) {
	ok := false
	switch value := value.(type) {
	case string:
		ok = f.kind == aString
		if ok && f.required() && strings.TrimSpace(value) == "" {
			v.empty(path, f)
		}
	case bool:
		ok = f.kind == aBoolean
	case object:
		ok = f.kind == anObject
		if ok {
			for _, member := range f.members {
				v.field(value, path+".", member)
			}
		}
	case []any:
		ok = f.kind == stringList || f.kind == objectList
		if ok {
			v.list(value, path, f)
		}
	}
	if !ok {
		v.fail(path, "is "+describe(value)+", not "+f.kind.String(), f.fix())
	}
}

func (v *validator) list(items []any, path string, f field) {
	if len(items) == 0 && f.required() {
		v.empty(path, f)
	}
	item := field{kind: aString}
	if f.kind == objectList {
		item = field{kind: anObject, members: f.members}
	}
	for i, value := range items {
		v.value(value, fmt.Sprintf("%s[%d]", path, i), item)
	}
}

// empty judges a required field that holds nothing, which 0.3 allows and 1.0 does not.
func (v *validator) empty(path string, f field) {
	switch {
	case f.name == "url": // checkAddress says more
	case v.shape03 && !strings.HasPrefix(path, "supportedInterfaces"):
		v.warn("%s is empty, which A2A 1.0 does not allow; %s", path, f.fix())
	default:
		v.fail(path, "is empty", f.fix())
	}
}

func describe(value any) string {
	switch value.(type) {
	case string:
		return "a string"
	case bool:
		return "a boolean"
	case float64:
		return "a number"
	case object:
		return "an object"
	case []any:
		return "a list"
	}
	return "null"
}

// objects returns a list's items, with nil for each that is not an object.
func objects(value any) []object {
	items, _ := value.([]any)
	all := make([]object, len(items))
	for i, item := range items {
		all[i], _ = item.(object)
	}
	return all
}

// stringAt returns "" for a member that is absent or of another type.
func stringAt(parent object, name string) string {
	s, _ := parent[name].(string)
	return s
}
