package tools

import (
	"errors"
	"fmt"
	"time"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/lessons"
)

var errNoStore = errors.New("nothing was recorded: " + noRepository + ", or set CMA_DIR")

type missArgs struct {
	Description string `json:"description" required:"true" min:"8" max:"4096" doc:"What went wrong"`
	onSurface
	FM        string `json:"fm" max:"2048" doc:"Failure-mode tag; reuse one to count a repeat"`
	Files     string `json:"files" max:"2048" doc:"Paths, separated by commas"`
	Intended  string `json:"intended" max:"65536" doc:"What you were about to do"`
	Corrected string `json:"corrected" max:"65536" doc:"What was right"`
	Excerpt   string `json:"excerpt" max:"65536" doc:"The exchange; no secrets"`
}

func captureMiss(req *Request, a missArgs) (CaptureResult, Guidance, error) {
	return capture(req, lessons.Record{Type: lessons.Miss, Description: a.Description, Surface: a.Surface,
		FM: a.FM, Files: a.Files, Intended: a.Intended, Corrected: a.Corrected, Excerpt: a.Excerpt})
}

type decisionArgs struct {
	Description string `json:"description" required:"true" min:"15" max:"4096" doc:"The choice and its reason"`
	onSurface
	AppliesWhen string `json:"applies_when" max:"2048" doc:"Keywords of the surfaces or paths that it bears on"`
}

func captureDecision(req *Request, a decisionArgs) (CaptureResult, Guidance, error) {
	return capture(req, lessons.Record{Type: lessons.Decision, Description: a.Description, Surface: a.Surface, AppliesWhen: a.AppliesWhen})
}

type rejectionArgs struct {
	Description string `json:"description" required:"true" min:"8" max:"4096" doc:"The option and why not"`
	onSurface
	RevisitWhen string `json:"revisit_when" max:"2048" doc:"What would reopen it"`
}

func captureRejection(req *Request, a rejectionArgs) (CaptureResult, Guidance, error) {
	return capture(req, lessons.Record{Type: lessons.Rejection, Description: a.Description, Surface: a.Surface, RevisitWhen: a.RevisitWhen})
}

type preventionArgs struct {
	Description string `json:"description" required:"true" min:"8" max:"4096" doc:"What you did instead"`
	MissID      string `json:"miss_id" max:"2048" doc:"The miss that did not repeat"`
	WarningID   string `json:"warning_id" max:"2048" doc:"The lesson that warned you"`
}

func capturePrevention(req *Request, a preventionArgs) (CaptureResult, Guidance, error) {
	return capture(req, lessons.Record{Type: lessons.Prevention, Description: a.Description, MissID: a.MissID, WarningID: a.WarningID})
}

// CaptureResult is the answer of a tool that records a lesson.
type CaptureResult struct {
	Present bool            `json:"present"`
	ID      string          `json:"id,omitempty"`
	Record  *lessons.Record `json:"record,omitempty" doc:"as stored"`
	Path    string          `json:"path,omitempty" doc:"the file that holds it"`
	Repeat  lessons.Repeat  `json:"repeat,omitzero" doc:"only for a repeat: the count with this one, and the latest earlier ids"`
	Damaged int             `json:"damaged_lines" doc:"lines that were skipped"`
}

func capture(req *Request, r lessons.Record) (CaptureResult, Guidance, error) {
	if req.writer == nil {
		return CaptureResult{}, Guidance{}, errNoStore
	}
	log, err := req.lessons()
	if err != nil {
		return CaptureResult{}, Guidance{}, err
	}
	r, repeat, err := req.writer.Capture(r, time.Now())
	clauses, next := []string{fmt.Sprintf("Captured %s %s", r.Type, r.ID)}, []string(nil)
	if repeat.Count > 0 {
		clauses = append(clauses, fmt.Sprintf("it is a repeat, seen %d times", repeat.Count))
		if r.Type == lessons.Miss {
			next = append(next, "Offer to record what would stop it, with lessons_distill on the same surface.")
		}
	}
	if r.Type == lessons.Core && req.reg.opts.LessonsDir == "" {
		next = append(next, "Call remediations with fresh: true for the plan that makes it a rule for every host.")
	}
	g := storeState{Present: true, Damaged: log.Damaged}.guide(next, clauses...)
	return CaptureResult{true, r.ID, &r, r.Path, repeat, log.Damaged}, g, err
}

type distillArgs struct {
	Mode        string `json:"mode" required:"true" enum:"default,retire,review" doc:"default stores a learning"`
	Description string `json:"description" min:"8" max:"4096" doc:"The learning; default needs it"`
	Pattern     string `json:"pattern" min:"1" max:"2048" doc:"Text in the learnings, or an id; retire needs it"`
	Scope       string `json:"scope" enum:"project,language,general"`
	onSurface
}

// DistillResult is the answer of lessons_distill.
type DistillResult struct {
	CaptureResult
	Retired   []lessons.Record `json:"retired,omitzero" doc:"for retire"`
	Recurring []lessons.Pair   `json:"recurring,omitzero" doc:"for review: the most frequent; lessons_stats pages them all"`
}

func distill(req *Request, a distillArgs) (r DistillResult, g Guidance, err error) {
	const needs = "lessons_distill: mode %q needs the argument %q"
	switch {
	case a.Mode == "default" && a.Description == "":
		return r, g, &ArgumentError{fmt.Sprintf(needs, a.Mode, "description")}
	case a.Mode == "retire" && a.Pattern == "":
		return r, g, &ArgumentError{fmt.Sprintf(needs, a.Mode, "pattern")}
	case req.writer == nil:
		return r, g, errNoStore
	case a.Mode == "default":
		r.CaptureResult, g, err = capture(req, lessons.Record{Type: lessons.Core, Description: a.Description, Scope: a.Scope, Surface: a.Surface})
		return r, g, err
	}
	log, p, err := openLessons(req)
	if err != nil {
		return r, g, err
	}
	r.Present, r.Damaged = p.Present, p.Damaged
	if a.Mode == "retire" {
		r.Retired, err = req.writer.Retire(a.Pattern, time.Now())
		return r, p.guide(nil, "Retired "+artefacts.Count(len(r.Retired), "learning")), err
	}
	pairs := log.Recurring()
	r.Recurring, _ = fit(false, forms[normal].pageBytes, pairs)
	return r, p.guide(nil, "Found "+artefacts.Count(len(pairs), "recurring failure")), nil
}
