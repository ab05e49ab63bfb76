package history

import (
	"cmp"
	"fmt"
	"slices"

	"cortexbuild.local/cortexbuild/artefacts/check/internal/ref"
	"cortexbuild.local/cortexbuild/artefacts/check/internal/snapshot"
	"cortexbuild.local/cortexbuild/artefacts/internal/git"
	"cortexbuild.local/cortexbuild/artefacts/internal/parallel"
)

// A Case is one reference, with what is known of it.
type Case struct {
	ref.Reference
	Doc  *ref.Document
	Now  ref.Match
	Loss *Loss // set by Trace, if the reference once resolved
}

// A Loss is the step after which a reference no longer resolved.
type Loss struct {
	Was       ref.Match
	Commit    string // "" if it is not committed
	RenamedTo string // where Was.Path is today, if anywhere
	Text      string // in which the instruction named it while it resolved; "" if it did not
	Replaced  bool   // what it loosely resolves to today was not there yet
}

func (c *Case) mention() string { return cmp.Or(c.Mention, c.Subject) }

// betterIn returns what a case resolves to in an earlier snapshot, and whether that is more than it does today.
func (c *Case) betterIn(s *snapshot.Snapshot) (ref.Match, bool) {
	was := c.Resolve(s)
	return was, was.State > c.Now.State
}

// Trace sets the Loss of each case that has one. docs are all of today's instructions, by path.
func (h *History) Trace(cases []*Case, docs map[string]*ref.Document) {
	if len(cases) == 0 {
		return
	}
	h.index(docs)
	w := h.watch(cases)
	horizon := w.horizon()
	const batch = 200 // steps whose files are searched at once
	for from := 0; from < len(h.steps); from += batch {
		if w.scanned.Load() >= maxScannedBytes && from <= horizon {
			horizon = from - 1
			h.unread = append(h.unread, fmt.Sprintf("The limit of %d MiB was reached after the newest %d commits, so older ones were not searched for removed names.", maxScannedBytes>>20, horizon))
		}
		steps := h.steps[from:min(from+batch, len(h.steps))]
		clues := make([]map[ref.Clue]bool, len(steps))
		parallel.Range(len(steps), func(i int) { clues[i] = w.cluesIn(steps[i], from+i <= horizon || steps[i] == h.base) })
		for i, s := range steps {
			for c := range w.alerted(clues[i]) {
				if c.Loss == nil || s == h.base && c.Loss.Text == "" {
					h.try(c, from+i)
				}
			}
			if s.commit != "" {
				s.earlier, s.later = nil, nil // they hold the texts that were read
			}
		}
	}
}

// try records a loss, if the step of that age broke the case.
func (h *History) try(c *Case, age int) {
	s := h.steps[age]
	was, better := c.betterIn(h.before(s))
	if !better || c.Resolve(h.after(s)).State >= was.State {
		return
	}
	text := h.naming(c, s.before)
	if text == "" && h.merged {
		text = h.namingAside(c, age)
	}
	c.Loss = &Loss{Was: was, Commit: s.commit.String(), RenamedTo: h.follow(was.Path, age), Text: text}
	c.Loss.Replaced = c.Now.Path != "" && !h.before(s).Exists(c.Now.Path)
}

// naming returns the text in which a commit's instructions made a case's claim, or "". That is its own file's,
// or one from which the instruction has come: by a rename, by a move of its text, or by adoption as a source.
func (h *History) naming(c *Case, tree git.Tree) (found string) {
	if own := h.textIn(tree, c.Doc.Path); snapshot.HasWord(own, c.mention()) {
		return own
	}
	for _, name := range h.files {
		text := h.textIn(tree, name)
		if !snapshot.HasWord(text, c.mention()) {
			continue
		}
		if c.Doc.SaidIn(text, c.Reference) {
			return text
		}
		if today := h.docs[name]; today == nil || !snapshot.HasWord(today.Matter+today.Text, c.mention()) {
			found = text
		}
	}
	return found
}

// namingAside returns the text that first made a case's claim, if that was on another branch, which did not have the loss yet.
func (h *History) namingAside(c *Case, age int) string {
	for _, s := range slices.Backward(h.steps) {
		if !s.touches(c.Doc.Path) {
			continue
		}
		if text := h.textIn(s.after, c.Doc.Path); snapshot.HasWord(text, c.mention()) {
			if _, better := c.betterIn(h.snapshotOf(s.after, h.steps[age])); better {
				return text
			}
			break
		}
	}
	return ""
}
