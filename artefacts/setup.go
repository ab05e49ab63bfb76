package artefacts

import "slices"

// LocalIgnorePath hides LocalDir from git. It lies in that folder and is not
// committed, so it holds on every branch, whatever any other ignore list says.
const LocalIgnorePath = LocalDir + "/.gitignore"

const localIgnore = "*\n"

// setupFiles tell git how to treat Dir. People may edit them.
var setupFiles = []Change{
	{Path: Dir + "/.gitignore", Data: []byte("local/\ncode/\n")},
	{Path: Dir + "/.gitattributes", Data: []byte("* text=auto eol=lf\n*.jsonl merge=union\nrender.lock.json merge=union\n")},
}

// Setup returns those of the files that tell git how to treat Dir that are
// absent. A Writer adds them to the first thing that it writes there.
func (r *Repo) Setup() []Change {
	return slices.DeleteFunc(slices.Clone(setupFiles), func(c Change) bool { return r.Exists(c.Path) })
}

// setupFor returns what must be written along with the changes.
func (w *Writer) setupFor(changes []Change) []Change {
	var inDir, inLocal bool
	for _, c := range changes {
		switch {
		case c.Remove:
		case isLocal(c.Path):
			inLocal = true
		case Within(c.Path, Dir):
			inDir = true
		}
	}
	var setup []Change
	if inDir {
		setup, inLocal = w.Setup(), inLocal || w.Exists(LocalDir)
	}
	if inLocal && !w.hidesLocal() {
		setup = append(setup, Change{Path: LocalIgnorePath, Data: []byte(localIgnore)})
	}
	return slices.DeleteFunc(setup, func(s Change) bool {
		return slices.ContainsFunc(changes, func(c Change) bool { return c.Path == s.Path })
	})
}

// hidesLocal reads past trust, since the right text does its work whoever wrote it.
func (w *Writer) hidesLocal() bool {
	real, _ := w.Resolve(LocalIgnorePath) // the write reports any fault
	if info, err := w.root.Lstat(real); err != nil || !info.Mode().IsRegular() {
		return false
	}
	content, _ := w.root.ReadFile(real)
	return Text(content) == localIgnore
}

// dropEmptyLocal removes LocalDir once it has nothing to hide, so that an undo leaves no trace.
func (w *Writer) dropEmptyLocal() {
	entries, _ := w.list(LocalDir)
	if len(entries) == 1 && w.hidesLocal() && w.trust(LocalIgnorePath) == nil {
		w.discard(LocalIgnorePath)
	}
}

// withSetup runs write, which changes one file, after what must be written along with it.
func (w *Writer) withSetup(name string, write func() error) error {
	if !Within(name, Dir) {
		return write()
	}
	setup := w.setupFor([]Change{{Path: name}, {Path: Dir}})
	if len(setup) == 0 {
		return write()
	}
	return w.AllOrNothing(func() error {
		if err := w.commit(setup); err != nil {
			return err
		}
		return write()
	})
}
