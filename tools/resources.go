package tools

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
)

// A Resource is a tool's answer to no arguments.
type Resource struct {
	URI, Name, Title, Description string

	tool  *Tool  // if not set, the tool that lists it among its views
	alias string // a URI that reads also accept, never listed
}

// ErrNoResource is wrapped by Read's error for a URI that is not served.
var ErrNoResource = errors.New("unknown resource")

func (t *Tool) resources() []Resource {
	if t.Effect != Read {
		return nil
	}
	var list []Resource
	if !slices.ContainsFunc(t.params, func(p param) bool { return p.required }) {
		list = append(list, Resource{URI: "cortexbuild://" + t.Name, Name: t.Name, Title: t.Title, Description: t.Description})
	}
	list = append(list, t.views...)
	for i := range list {
		list[i].tool = cmp.Or(list[i].tool, t)
	}
	return list
}

// Resources returns the served resources. The caller must not change the slice.
func (r *Registry) Resources() []Resource { return r.resources }

// Read returns a resource's payload, as Call does.
func (r *Registry) Read(ctx context.Context, uri, revision string) (*Payload, error) {
	named := func(res Resource) bool { return uri == res.URI || uri == cmp.Or(res.alias, res.URI) }
	if i := slices.IndexFunc(r.resources, named); i >= 0 {
		return r.Call(ctx, r.resources[i].tool, revision, nil)
	}
	var uris []string
	for _, res := range r.resources {
		uris = append(uris, res.URI)
	}
	return nil, fmt.Errorf("%w %s", ErrNoResource, unknown(uri, uris))
}
