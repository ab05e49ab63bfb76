package tools

import (
	"fmt"
	"slices"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/code/claims"
	"cortexbuild.local/cortexbuild/artefacts/guidance"
)

// ContextRule is a scoped rule, or a subfolder's instructions.
type ContextRule struct {
	Path        string   `json:"path"`
	Description string   `json:"description,omitempty"`
	Globs       []string `json:"globs"`
	Text        string   `json:"text,omitempty" doc:"only if it is short; otherwise read the file"`
}

// ContextLesson is the short form of a lesson.
type ContextLesson struct {
	ID          string `json:"id"`
	Type        string `json:"type" doc:"miss, decision, rejection or core (a learning)"`
	Description string `json:"description" doc:"cut if long, like the next two; lessons_surface gives whole records"`
	Corrected   string `json:"corrected,omitempty"`
	RevisitWhen string `json:"revisit_when,omitempty"`
}

// The most text that is quoted, in bytes.
const (
	shortRule   = 400  // of a rule, beside code
	wholeRule   = 1500 // of a rule, in code_guidance
	shortLesson = 300  // of each field of a lesson
)

const (
	guidanceBytes = 8000 // half of maxAnswer
	shownLessons  = 20   // more are seldom heeded
	maxPaths      = 200
)

type guidanceArgs struct {
	Paths []string `json:"paths" required:"true"`
}

// GuidanceResult is the answer of code_guidance.
type GuidanceResult struct {
	Present bool            `json:"present"`
	Rules   []ContextRule   `json:"rules" doc:"nested instructions, the nearest first, then the rules whose globs cover a path"`
	Lessons []ContextLesson `json:"lessons" doc:"those that name a path, then its folder, then its area or a word of it; newest first in each"`
	Claims  []claims.Claim  `json:"claims" doc:"only those that a person approved"`
	Cut     int             `json:"cut,omitempty" doc:"how many items did not fit"`
	Damaged int             `json:"damaged_lines,omitempty" doc:"lines of the lessons that were skipped"`
	Unread  string          `json:"lessons_error,omitempty" doc:"why no lesson could be read"`
	Closed  string          `json:"gate_closed,omitempty" doc:"why every claim is withheld"`
}

func (r *Request) guide() guidance.Guide {
	return guidance.Guide{Repo: r.Repo(), Store: r.reg.lessons, Memory: &r.reg.memory, Shared: isShared(r.Context)}
}

func codeGuidance(req *Request, args guidanceArgs) (GuidanceResult, Guidance, error) {
	if req.reg.repo == nil {
		return GuidanceResult{}, Guidance{}, Missing{Artefact: artefacts.Dir, CreateWith: "cortexbuild init", Reason: noRepository}
	}
	paths, err := filesOf(req.guide(), args.Paths)
	if err != nil {
		return GuidanceResult{}, Guidance{}, err
	}
	found := guidanceFor(req, paths, wholeRule)
	approved, closed := req.guide().Claims(paths)
	b := &budget{room: guidanceBytes, cut: found.moreLessons}
	r := GuidanceResult{Present: true, Damaged: found.damaged}
	r.Lessons = spend(b, 3, found.lessons)
	r.Claims = spend(b, 3, approved)
	r.Rules = spend(b, 1, quoteWhatFits(found.rules, b.room))
	r.Cut = b.cut

	next := found.advice(r.Rules, r.Lessons)
	if found.lessonsErr != nil {
		r.Unread = found.lessonsErr.Error()
	}
	if closed != nil {
		r.Closed = closed.Error()
		next = append(next, gated{Closed: r.Closed}.advice()...)
	}
	summary := fmt.Sprintf("For these paths there are %s, %s and %s.", artefacts.Count(len(found.rules), "rule"),
		artefacts.Count(len(found.lessons)+found.moreLessons, "lesson"), artefacts.Count(len(approved), "approved claim"))
	return r, Guidance{Summary: summary, Cite: "Cite a rule by its path. " + citeLessons, Next: next}, nil
}

// filesOf returns the files that a caller's paths stand for.
func filesOf(g guidance.Guide, names []string) (files []string, err error) {
	if len(names) == 0 || len(names) > maxPaths {
		return nil, &ArgumentError{fmt.Sprintf("paths has %d items; give between 1 and %d", len(names), maxPaths)}
	}
	for _, name := range names {
		from := g.PathOf(g.Repo.Dir(), name)
		if from == "" || name == "" {
			return nil, &ArgumentError{fmt.Sprintf("paths: %q is not in the repository; give a path from its root", excerpt(name, maxQuoted))}
		}
		files = append(files, g.Files(from, strings.HasSuffix(name, "/"))...)
	}
	slices.Sort(files)
	return slices.Compact(files), nil
}

// quoteWhatFits drops the text of the last rules, so that each is at least named.
func quoteWhatFits(rules []ContextRule, room int) []ContextRule {
	over := len(encode(rules)) - room
	for i := len(rules) - 1; i >= 0 && over > 0; i-- {
		over -= len(rules[i].Text)
		rules[i].Text = ""
	}
	return rules
}

// guided is the rules and lessons for some files.
type guided struct {
	rules       []ContextRule
	lessons     []ContextLesson
	moreLessons int
	damaged     int
	lessonsErr  error // the rest is still worth having
}

// guidanceFor quotes each rule of at most ruleBytes.
func guidanceFor(req *Request, paths []string, ruleBytes int) (found guided) {
	for _, r := range req.guide().Rules(paths) {
		rule := ContextRule{Path: r.Path, Description: r.Description, Globs: r.Globs}
		if len(r.Text) <= ruleBytes {
			rule.Text = r.Text
		}
		found.rules = append(found.rules, rule)
	}
	log, err := req.lessons()
	if err != nil {
		found.lessonsErr = err
		return found
	}
	records, total, err := req.guide().Lessons(paths, shownLessons)
	short := func(text string) string { return excerpt(text, shortLesson) }
	for _, r := range records {
		found.lessons = append(found.lessons, ContextLesson{r.ID, r.Type, short(r.Description), short(r.Corrected), short(r.RevisitWhen)})
	}
	found.moreLessons, found.damaged, found.lessonsErr = total-len(records), log.Damaged, err
	return found
}

// advice says what to do with those of the rules and lessons that an answer has room for.
func (g guided) advice(rules []ContextRule, lessons []ContextLesson) (next []string) {
	if len(rules) > 0 {
		next = append(next, "Follow the rules; read those whose text is not given.")
	}
	switch {
	case g.lessonsErr != nil:
		next = append(next, "The lessons could not be read: "+g.lessonsErr.Error())
	case len(lessons) < len(g.lessons)+g.moreLessons:
		next = append(next, "These files have more lessons than fit; call lessons_surface with each file before you edit it.")
	case len(lessons) > 0:
		next = append(next, "Heed the lessons: they come from earlier work on these files.")
	}
	return next
}
