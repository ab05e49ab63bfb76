package card

import (
	"maps"
	"slices"
	"strings"
)

// The reviews in this file only warn: some client can talk to an agent despite what they find.

// NoBearer is the obstacle of a card that takes no credential that CortexBuild can send.
const NoBearer = "every security requirement needs more than a bearer token, which is all that CortexBuild can send; " +
	"ask the agent's owner to accept one"

func (v *validator) reviewExtensions(capabilities object) {
	for _, extension := range objects(capabilities["extensions"]) {
		if extension["required"] == true {
			v.Obstruct("the extension " + quote(stringAt(extension, "uri")) + " is required, and CortexBuild speaks none; use a client that does")
			return
		}
	}
}

func (v *validator) reviewSkills(doc object) {
	seen := map[string]bool{}
	for i, s := range objects(doc["skills"]) {
		id := stringAt(s, "id")
		if id != "" && seen[id] {
			v.warn("skills[%d].id repeats %s; give each skill its own id", i, quote(id))
		}
		seen[id] = true
	}
}

// schemeForms has each kind of security scheme: its type and required members in 0.3, and its key in 1.0.
var schemeForms = []struct {
	type03  string
	needs03 []string
	key10   string
}{
	{"apiKey", []string{"in", "name"}, "apiKeySecurityScheme"},
	{"http", []string{"scheme"}, "httpAuthSecurityScheme"},
	{"oauth2", []string{"flows"}, "oauth2SecurityScheme"},
	{"openIdConnect", []string{"openIdConnectUrl"}, "openIdConnectSecurityScheme"},
	{"mutualTLS", nil, "mtlsSecurityScheme"},
}

func (v *validator) reviewSecurity(doc object) {
	schemes, ok := doc["securitySchemes"].(object)
	if !ok && doc["securitySchemes"] != nil {
		v.warn("securitySchemes is %s; make it an object of schemes by name", describe(doc["securitySchemes"]))
	}
	for _, name := range slices.Sorted(maps.Keys(schemes)) {
		scheme, _ := schemes[name].(object)
		v.reviewScheme(quote(name), scheme)
	}
	var required, met bool
	for _, key := range []string{"security", "securityRequirements"} {
		if _, ok := doc[key].([]any); !ok && doc[key] != nil {
			v.warn("%s is %s; make it a list of objects", key, describe(doc[key]))
		}
		for _, names := range objects(doc[key]) {
			if wrapped, ok := names["schemes"].(object); ok {
				names = wrapped
			}
			bearerIsEnough := true
			for _, name := range slices.Sorted(maps.Keys(names)) {
				scheme, defined := schemes[name].(object)
				if !defined {
					v.warn("%s names the scheme %s; define it in securitySchemes", key, quote(name))
				} else if !takesBearer(scheme) {
					bearerIsEnough = false
				}
			}
			required, met = true, met || bearerIsEnough
		}
	}
	if required && !met {
		v.Obstruct(NoBearer)
	}
}

// takesBearer reports whether an Authorization: Bearer header can meet a scheme, of either version.
func takesBearer(scheme object) bool {
	kind := stringAt(scheme, "type")
	for _, form := range schemeForms {
		if inner, ok := scheme[form.key10].(object); ok {
			kind, scheme = form.type03, inner
			break
		}
	}
	switch kind {
	case "http":
		return strings.EqualFold(stringAt(scheme, "scheme"), "bearer")
	case "apiKey":
		return strings.EqualFold(stringAt(scheme, "name"), "Authorization")
	}
	return kind != "mutualTLS"
}

func (v *validator) reviewScheme(name string, scheme object) {
	has03, has10 := false, false
	for _, form := range schemeForms {
		has10 = has10 || scheme[form.key10] != nil
		if stringAt(scheme, "type") != form.type03 {
			continue
		}
		has03 = true
		for _, member := range form.needs03 {
			if scheme[member] == nil {
				v.warn("securitySchemes[%s].%s is missing; a scheme of type %s needs it", name, member, form.type03)
			}
		}
	}
	if v.shape03 && !has03 {
		v.warn(`securitySchemes[%s] has no 0.3 form, so some 0.3 clients cannot parse the card; add one, such as "type": "http", "scheme": "bearer"`, name)
	}
	if v.shape10 && !has10 {
		v.warn(`securitySchemes[%s] has no 1.0 form, so some 1.0 clients cannot parse the card; add one, such as "httpAuthSecurityScheme": {"scheme": "bearer"}`, name)
	}
}
