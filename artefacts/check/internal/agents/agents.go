// Package agents finds the personas, skills and slash commands that an instruction names.
// People and plugins bring their own, so no list of them is complete.
package agents

import (
	"maps"
	"path"
	"slices"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/check/internal/ref"
	"cortexbuild.local/cortexbuild/artefacts/check/internal/snapshot"
	"cortexbuild.local/cortexbuild/artefacts/internal/lazy"
)

const (
	noun = `(?:(?:sub-?)?agent(?:_type)?|persona|skill)`
	name = `([a-z][a-z0-9]*(?:[-_.:][a-z0-9]+)*)`
)

var (
	// beside is a name next to a word for what it is. Unless it has a hyphen, it must be set off.
	beside = lazy.Compile("(?:[`*\"]@?" + name + "[`*\"]+|\\b([a-z0-9]+(?:-[a-z0-9]+)+)) " + noun + "\\b|(?i:" + noun + ")[:=(* ]+[`*\"]@?" + name + "[`*\"]")
	// called is a whole span that may be a command, a mention or a name of several words.
	called = lazy.Compile(`^(?:/|@(?:agent-)?)` + name + `(?: |$)|^([a-z0-9]+(?:-[a-z0-9]+)+)$`)
)

// Extract returns the personas, skills and commands that a document names.
func Extract(d *ref.Document) (found []ref.Reference) {
	taken := map[int]bool{}
	add := func(w ref.Word, at []int, sure bool) {
		for i := 2; i < len(at); i += 2 {
			if at[i] < 0 || taken[w.Offset+at[i]] {
				continue
			}
			a := &agent{w.Text[at[i]:at[i+1]], sure}
			clues := []ref.Clue{{Kind: ref.Deleted, Text: ref.Stem(a.key())}}
			found, taken[w.Offset+at[i]] = append(found, ref.Reference{Rule: "agent", Subject: a.name, Offset: w.Offset + at[i], Clues: clues, Claim: a}), true
		}
	}
	for _, b := range d.Blocks {
		w := ref.Word{Text: d.Text[b.Start:b.End], Offset: b.Start}
		if lower := strings.ToLower(w.Text); strings.Contains(lower, "agent") || strings.Contains(lower, "skill") || strings.Contains(lower, "persona") {
			for _, at := range beside.FindAllStringSubmatchIndex(w.Text, -1) {
				add(w, at, true)
			}
		}
	}
	for span := range d.Spans() {
		add(span, called.FindStringSubmatchIndex(span.Text), false)
	}
	return found
}

// An agent is the name of a persona, a skill or a command.
type agent struct {
	name string
	sure bool // the text says that it is one
}

// key returns the name without the folder or plugin before a colon.
func (a *agent) key() string { return a.name[strings.LastIndexByte(a.name, ':')+1:] }

// definition matches the file that defines one, in any host's folder or a plugin's.
var definition = lazy.Compile(`(?:^|/)(?:(?:agents?|personas|commands?|prompts)/(?:.*/)?([^/]+?)(?:\.agent|\.prompt)?\.(?:md|toml)|skills/(?:.*/)?([^/]+)/SKILL\.md)$`)

func nameOf(file string) string {
	if ext := path.Ext(file); ext == ".md" || ext == ".toml" {
		if m := definition.FindStringSubmatch(file); m != nil {
			return m[1] + m[2]
		}
	}
	return ""
}

type definedKey struct{}

// defined returns the files that define them, by name.
func defined(s *snapshot.Snapshot) map[string]string {
	return snapshot.Memo(s, definedKey{}, func() map[string]string {
		files := map[string]string{}
		for _, file := range s.Listed.Files {
			if name := nameOf(file); name != "" {
				files[name] = file
			}
		}
		return files
	})
}

func (a *agent) Resolve(s *snapshot.Snapshot) ref.Match {
	if file := defined(s)[a.key()]; file != "" {
		return ref.Match{State: ref.Found, Path: file}
	}
	for _, file := range defined(s) {
		if strings.Contains(s.Text(file), "\nname: "+a.key()+"\n") {
			return ref.Match{}
		}
	}
	return ref.Match{State: ref.Absent}
}

func (a *agent) Respell(_ ref.Match, to string) string {
	if nameOf(to) == "" {
		return ""
	}
	return strings.TrimSuffix(a.name, a.key()) + nameOf(to)
}

func (a *agent) Explain(s *snapshot.Snapshot) ref.Fault {
	f := ref.Fault{Message: "no persona, skill or command here is named " + a.name, Placeholder: ref.IsPlaceholder(a.name)}
	if a.sure && a.name == a.key() {
		f.Suggestion = artefacts.Nearest(a.name, slices.Sorted(maps.Keys(defined(s))))
	}
	f.Near = f.Suggestion != ""
	return f
}
