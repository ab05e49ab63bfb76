package check

import (
	"cmp"
	"errors"
	"io/fs"
	"path"
	"strings"
	"sync"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/hosts"
	"cortexbuild.local/cortexbuild/artefacts/instructions"
	"cortexbuild.local/cortexbuild/artefacts/internal/data"
	"cortexbuild.local/cortexbuild/artefacts/rules"
	"cortexbuild.local/cortexbuild/artefacts/secret"
)

// linters gives each kind of file its rule, and the check for its form.
var linters = map[instructions.Kind]struct {
	rule string
	lint func(*file)
}{
	instructions.Always:        {"unreadable", nil},
	instructions.Scoped:        {"front-matter", lintScoped},
	instructions.Command:       {"front-matter", lintCommand},
	instructions.RuleSource:    {"front-matter", lintRuleSource},
	instructions.PersonaFile:   {"persona", lintPersona},
	instructions.PersonaSource: {"persona", lintPersonaSource},
	instructions.Skill:         {"skill", lintSkill},
	instructions.MCPConfig:     {"mcp-config", lintServers},
	instructions.Settings:      {"hook", lintSettings},
}

// lintFiles checks that each file has the form its host requires, and that neither
// they nor a .env that git would commit hold a secret. Findings are in order of
// place, and a file with several names is reported once.
func lintFiles(repo *artefacts.Repo, tree *artefacts.Tree, files []instructions.File) []Finding {
	l := &linter{repo: repo, tree: tree, findings: []Finding{}, seen: map[Finding]bool{}, personas: map[personaName]*file{}}
	l.personaFaults = sync.OnceValue(func() error {
		_, err := rules.Personas(repo)
		return err
	})
	l.usedHosts = sync.OnceValue(func() []string { return instructions.UsedHosts(repo, tree) })
	for _, f := range files {
		row := linters[f.Kind]
		if f := l.open(f, row.rule); f != nil {
			lintSecrets(f, f.Kind == instructions.MCPConfig || f.Kind == instructions.Settings)
			if row.lint != nil {
				row.lint(f)
			}
		}
	}
	for _, name := range envFiles {
		if !tree.Has(name) {
			continue
		}
		if f := l.open(instructions.File{Path: name}, "unreadable"); f != nil {
			lintSecrets(f, true)
		}
	}
	sortFindings(l.findings)
	return l.findings
}

// linter is one run of lintFiles.
type linter struct {
	repo     *artefacts.Repo
	tree     *artefacts.Tree
	findings []Finding
	seen     map[Finding]bool // by real path
	personas map[personaName]*file

	personaFaults func() error // of all persona sources, read once
	usedHosts     func() []string
}

// file is the file being checked.
type file struct {
	*linter
	instructions.File
	real, text, rule string
}

// open returns nil if there is no text to check.
func (l *linter) open(of instructions.File, rule string) *file {
	f := &file{linter: l, File: of, rule: rule}
	f.real, _ = l.repo.Resolve(f.Path)
	var err error
	if f.text, err = l.repo.ReadText(f.Path); errors.Is(err, fs.ErrNotExist) {
		f.add(Warning, 1, f.Path, "it is a link to a file that is not there", "restore the target, or remove the link")
		return nil
	} else if err != nil {
		f.under("unreadable").addError(Error, err)
		return nil
	}
	if before, _, found := strings.Cut(f.text, "\x00"); found {
		f.add(Error, 1+strings.Count(before, "\n"), f.Path, "it "+artefacts.ZeroByteCause, "save it as UTF-8 text")
	}
	// Without symbolic links, git checks one out as a file holding the target's path.
	if target := path.Join(path.Dir(f.Path), f.text); target != f.Path && l.tree.Has(target) {
		return nil
	}
	return f
}

// host returns the record of the file's host.
func (f *file) host() *hosts.Host { return hosts.Get(f.Host) }

// under returns the file, for findings of another rule.
func (f file) under(rule string) *file {
	f.rule = rule
	return &f
}

func (f *file) add(severity string, line int, subject, message, suggestion string) {
	found := Finding{Rule: f.rule, Severity: severity, Path: cmp.Or(f.real, f.Path), Line: max(line, 1),
		Subject: secret.Mask(subject), Message: secret.Mask(message), Suggestion: secret.Mask(suggestion)}
	if !f.seen[found] {
		f.seen[found] = true
		found.Path = f.Path
		f.findings = append(f.findings, found)
	}
}

// addError reports those of err's *artefacts.Error values that are about this file.
func (f *file) addError(severity string, err error) {
	var e *artefacts.Error
	if joined, ok := err.(interface{ Unwrap() []error }); ok {
		for _, err := range joined.Unwrap() {
			f.addError(severity, err)
		}
	} else if errors.As(err, &e) && e.Path == f.Path {
		f.add(severity, e.Line, f.Path, e.Cause, e.Remedy)
	}
}

// parse reads a JSON or TOML file. It returns nil if the file is blank or, after
// saying why, if it is not an object.
func (f *file) parse() *data.Node {
	if strings.TrimSpace(f.text) == "" {
		return nil
	}
	syntax, parse := "JSON", data.ParseJSON
	if path.Ext(f.Path) == ".toml" {
		syntax, parse = "TOML", data.ParseTOML
	}
	doc, err := parse(f.text)
	var bad *data.SyntaxError
	switch line := artefacts.ConflictLine(f.text); {
	case err != nil && line > 0:
		f.add(Error, line, f.Path, "it holds git conflict markers", "finish the merge")
	case errors.As(err, &bad):
		f.add(Error, bad.Line, f.Path, "it is not valid "+syntax+": "+bad.Cause, "correct the syntax")
	case doc == nil || doc.Kind != data.Map:
		f.add(Error, 1, f.Path, "it is not a JSON object", "put its settings between { and }")
	default:
		return doc
	}
	return nil
}

// inProject returns the file's path from the folder that it configures.
func (f *file) inProject() string { return strings.TrimPrefix(f.Path, f.Home()+"/") }
