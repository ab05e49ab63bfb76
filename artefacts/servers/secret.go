package servers

import (
	"slices"
	"strconv"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts/internal/data"
	"cortexbuild.local/cortexbuild/artefacts/secret"
)

// secretIn returns the value, from n down, that holds a literal secret; nil if none does.
// Each is read as it is used, beside its key or as a command line, and with any default in its variable's place.
func secretIn(n *data.Node) *data.Node {
	text := strconv.Quote(n.Key) + ": " + strconv.Quote(withDefaults(n.Text))
	if n.Kind == data.List {
		text = withDefaults(strings.Join(n.Strings(), " "))
	}
	if slices.ContainsFunc(secret.Find(text), func(m secret.Match) bool { return !m.Sample }) {
		return n
	}
	for _, item := range n.Items {
		if found := secretIn(item); found != nil {
			return found
		}
	}
	return nil
}

func withDefaults(text string) string {
	return replaceReferences(text, func(r reference) string {
		if r.fallback != "" {
			return r.fallback
		}
		return r.written
	})
}
