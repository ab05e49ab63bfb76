package hook

import (
	"fmt"
	"path"
	"slices"
	"strings"
	"time"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/check"
	"cortexbuild.local/cortexbuild/artefacts/guidance"
	"cortexbuild.local/cortexbuild/artefacts/instructions"
	"cortexbuild.local/cortexbuild/artefacts/lessons"
	"cortexbuild.local/cortexbuild/artefacts/rules"
	"cortexbuild.local/cortexbuild/artefacts/secret"
)

// A note is one thing to tell an agent.
type note struct {
	rank   rank
	key    string // the same whenever it is the same thing
	text   string // "" if the host has told it already
	lesson *lessons.Record
}

// rank orders the notes, the most important first.
type rank int

const (
	brokenRank rank = iota
	renderedRank
	lessonRank
	ruleRank
	claimRank
	laterLessonRank
)

const (
	firstLessons = 3  // go before the rules, which many lessons must not crowd out
	maxLessons   = 20 // for the files of one event
	maxField     = 300
	maxRule      = 1000
)

type search func() ([]note, error)

// searches returns what is worth looking for after the event.
func (r *run) searches(finishing bool) []search {
	if finishing {
		return []search{func() ([]note, error) { return r.broken("HEAD", "at the end") }}
	}
	touched, mayChange := r.touched()
	var all []search
	if mayChange {
		all = append(all, func() ([]note, error) { return r.broken(r.lastCommitBefore(), "") })
	}
	var paths []string
	for _, t := range touched {
		paths = append(paths, t.Path)
	}
	if len(paths) == 0 {
		return all
	}
	return append(all,
		func() ([]note, error) { return r.rendered(touched), nil },
		func() ([]note, error) { return r.lessons(paths) },
		func() ([]note, error) { return r.rules(paths, touched), nil },
		func() ([]note, error) { return r.claims(paths) })
}

// touched returns the repository's files that the tool read or wrote, and whether it may have changed any.
func (r *run) touched() (touched []guidance.Touch, mayChange bool) {
	dir := r.dir
	if r.scriptDir != "" {
		dir = path.Join(r.guide.Repo.Dir(), r.guide.PathOf(r.dir, r.scriptDir))
	}
	touched, mayChange = r.guide.Touched(r.script, dir)
	for _, t := range r.files {
		t.Path = r.guide.PathOf(dir, t.Path)
		if info, err := r.guide.Repo.Stat(t.Path); t.Path != "" && (err != nil || !info.IsDir()) {
			touched, mayChange = append(touched, t), mayChange || t.Written
		}
	}
	return touched[:min(len(touched), maxTouched)], mayChange
}

// lastCommitBefore returns the commit that the tool's changes are to be compared with. One script may move a file and commit.
func (r *run) lastCommitBefore() string {
	if !strings.Contains(r.script, "commit") || strings.Contains(r.script, "--amend") {
		return "HEAD"
	}
	clone, _, _ := r.guide.Repo.Git()
	if clone == nil {
		return "HEAD"
	}
	defer clone.Close()
	id, _ := clone.Resolve("HEAD")
	if head, _ := clone.Commit(id); len(head.Parents) == 1 && r.start.Sub(head.Time) < time.Minute {
		return "HEAD~1"
	}
	return "HEAD"
}

// broken returns the lines of instructions that the changes since a commit have made untrue. Each is told once for each occasion.
func (r *run) broken(since, occasion string) (notes []note, err error) {
	findings, err := check.Broken(r.guide.Repo, since)
	for _, f := range findings {
		if !r.guide.Quotable(f.Path) {
			continue
		}
		text := fmt.Sprintf("%s:%d is now untrue: %s.", f.Path, f.Line, f.Message)
		if f.Replacement != "" && !strings.Contains(f.Message, f.Replacement) {
			text += " The new name is " + f.Replacement + "."
		}
		notes = append(notes, note{rank: brokenRank, key: fmt.Sprintln("broken", occasion, f.Path, f.Subject), text: field(text)})
	}
	return notes, err
}

func (r *run) rendered(touched []guidance.Touch) (notes []note) {
	var sourcesOf map[string][]string
	for _, t := range touched {
		if !t.Written {
			continue
		}
		if sourcesOf == nil {
			sourcesOf = rules.Rendered(r.guide.Repo)
		}
		real, _ := r.guide.Repo.Resolve(t.Path) // CLAUDE.md is often a link
		if sources := sourcesOf[real]; sources != nil {
			text := fmt.Sprintf(`%s is rendered from %s. Run "cortexbuild import" to keep your edit; or edit the source, and run "cortexbuild render".`,
				field(t.Path), field(strings.Join(sources, ", ")))
			notes = append(notes, note{rank: renderedRank, key: "rendered " + t.Path, text: text})
		}
	}
	return notes
}

func (r *run) lessons(paths []string) (notes []note, err error) {
	records, _, err := r.guide.Lessons(paths, maxLessons)
	for i, l := range records {
		n := note{rank: lessonRank, key: "lesson " + l.ID + l.Description, lesson: &l}
		if i >= firstLessons {
			n.rank = laterLessonRank
		}
		n.text = fmt.Sprintf("Lesson (%s %s): %s", field(l.Type), field(l.ID), field(l.Description))
		if l.Corrected != "" {
			n.text += "\n  Instead: " + field(l.Corrected)
		}
		if l.RevisitWhen != "" {
			n.text += "\n  Revisit when: " + field(l.RevisitWhen)
		}
		notes = append(notes, n)
	}
	return notes, err
}

// rules also returns those that the host has just loaded, with no text, so that they count as told.
func (r *run) rules(paths []string, touched []guidance.Touch) (notes []note) {
	q := instructions.Question{From: ".", Personal: true}
	if !r.host.Events.OnlyAtRoot {
		q.From = r.guide.PathOf(r.dir, ".")
	}
	for _, t := range touched {
		if slices.Contains(r.host.Events.Loading, t.By) {
			q.Files = append(q.Files, t.Path)
		}
	}
	lacks, loads := r.guide.SplitByLoaded(r.guide.Rules(paths), r.host, q)
	for _, rule := range lacks {
		// The agent has just seen all of a rule that is one of the files.
		if slices.Contains(paths, rule.Path) {
			loads = append(loads, rule)
			continue
		}
		text, whole := excerpt(rule.Text, maxRule)
		var quoted strings.Builder
		for line := range strings.Lines(text) {
			quoted.WriteString(strings.TrimRight("\n> "+artefacts.Printable(line), " "))
		}
		if !whole {
			quoted.WriteString("\n  Read the rest in that file.")
		}
		text = fmt.Sprintf("Rule for %s, from %s:%s", field(strings.Join(rule.Globs, ", ")), field(rule.Path), &quoted)
		notes = append(notes, note{rank: ruleRank, key: "rule " + rule.Path, text: text})
	}
	for _, rule := range loads {
		notes = append(notes, note{key: "rule " + rule.Path})
	}
	return notes
}

func (r *run) claims(paths []string) (notes []note, err error) {
	approved, err := r.guide.Claims(paths)
	for _, c := range approved {
		text := fmt.Sprintf("Approved claim about %s: %s", field(c.Symbols[0]), field(c.Claim))
		notes = append(notes, note{rank: claimRank, key: "claim " + c.ID, text: text})
	}
	return notes, err
}

// field makes a short line of the repository's text, which can then start no line of its own.
func field(text string) string {
	text, _ = excerpt(strings.Join(strings.Fields(text), " "), maxField)
	return artefacts.Printable(text)
}

// excerpt masks first, since half of a secret no longer has its form.
func excerpt(text string, most int) (_ string, whole bool) {
	if text = secret.Mask(text); len(text) <= most {
		return text, true
	}
	return strings.ToValidUTF8(text[:most], "") + "…", false
}
