package card

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// wires gives the JSON-RPC dialect of each version of A2A. 0.2 has the methods and messages of 0.3.
var wires = map[string]string{"0.2": "0.3", "0.3": "0.3", "1.0": "1.0"}

// bindingOf returns the binding that goes with the url in parent, or "" if that url is not an interface's.
func bindingOf(parent object, prefix string) string {
	switch list, _, _ := strings.Cut(prefix, "["); list {
	case "":
		return cmp.Or(stringAt(parent, "preferredTransport"), binding)
	case "additionalInterfaces":
		return stringAt(parent, "transport")
	case "supportedInterfaces":
		return stringAt(parent, "protocolBinding")
	}
	return ""
}

// checkAddress never quotes the address, which may hold a password.
// Only the HTTP bindings need an HTTP URL: gRPC's may be a bare host and port.
func (v *validator) checkAddress(parent object, prefix, address string) {
	switch b := bindingOf(parent, prefix); {
	case strings.TrimSpace(address) == "":
		v.fail(prefix+"url", "is empty", "set it to an address, such as "+exampleURL)
	case (b == binding || b == "HTTP+JSON") && !publishable(address):
		v.fail(prefix+"url", "is not an address that a client can call", "it "+ErrURL.Error())
	}
}

// findEndpoints lists supportedInterfaces first, in the card's order of preference, and then the 0.3 fields.
func (v *validator) findEndpoints(doc object) {
	for i, entry := range objects(doc["supportedInterfaces"]) {
		prefix := fmt.Sprintf("supportedInterfaces[%d].", i)
		version := v.version(entry, prefix)
		if version != "" && wires[version] == "" {
			v.warn("%sprotocolVersion is %s, which CortexBuild does not speak; add an interface for 1.0 or 0.3", prefix, quote(version))
		}
		v.offer(entry, prefix, wires[version], stringAt(entry, "tenant"))
	}
	if v.shape03 {
		if version := v.version(doc, ""); version != "" && wires[version] != "0.3" && !v.shape10 {
			v.warn("protocolVersion is %s, but the card has the 0.3 shape and is read as 0.3; for 1.0, add supportedInterfaces", quote(version))
		}
		if stringAt(doc, "url") != "" && stringAt(doc, "preferredTransport") == "" {
			v.warn(`preferredTransport is absent, so the Go SDK finds no transport; set it to "JSONRPC"`)
		}
		v.offer(doc, "", "0.3", "")
		for i, entry := range objects(doc["additionalInterfaces"]) {
			v.offer(entry, fmt.Sprintf("additionalInterfaces[%d].", i), "0.3", "")
		}
	}
	if v.Valid && len(v.Endpoints) == 0 {
		v.warn("no interface has the binding JSONRPC for A2A 0.3 or 1.0, so CortexBuild cannot talk to this agent; add one")
	}
}

// version records and returns parent's protocolVersion as Major.Minor, or "" if it has none.
func (v *validator) version(parent object, prefix string) string {
	given := stringAt(parent, "protocolVersion")
	major, rest, _ := strings.Cut(given, ".")
	minor, _, _ := strings.Cut(rest, ".")
	x, errMajor := strconv.ParseUint(major, 10, 8)
	y, errMinor := strconv.ParseUint(minor, 10, 8)
	if errMajor != nil || errMinor != nil {
		if given != "" {
			v.warn(`%sprotocolVersion is %s, which is not a version; write it as "1.0" or "0.3"`, prefix, quote(given))
		}
		return ""
	}
	version := fmt.Sprintf("%d.%d", x, y)
	if len(v.ProtocolVersions) < maxListed && !slices.Contains(v.ProtocolVersions, version) {
		v.ProtocolVersions = append(v.ProtocolVersions, version)
	}
	return version
}

// offer adds an interface to the endpoints, if it can be called.
func (v *validator) offer(parent object, prefix, wire, tenant string) {
	b := bindingOf(parent, prefix)
	if b != binding && strings.EqualFold(strings.ReplaceAll(b, "-", ""), binding) {
		v.warn("the binding %s is not one that clients know; spell it %q", quote(b), binding)
	}
	e := Endpoint{stringAt(parent, "url"), wire, tenant}
	callable := b == binding && wire != "" && publishable(e.URL)
	if callable && len(v.Endpoints) < maxListed && !slices.Contains(v.Endpoints, e) {
		v.Endpoints = append(v.Endpoints, e)
	}
}
