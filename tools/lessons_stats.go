package tools

import (
	"cmp"
	"fmt"
	"time"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/lessons"
)

type statsArgs struct {
	View   string `json:"view" enum:"default,evidence,leaks,recurrence,preventions,rejections,behavior"`
	Window int    `json:"window" min:"1" max:"3650" doc:"Days, for evidence and recurrence"`
	paging
}

// statsHead begins the answer of each view.
type statsHead struct {
	storeState
	View string `json:"view" doc:"its figures follow; lessons.md lists them"`
}

// The answers of lessons_stats. Views give one key different types, so each has a type of its own.
type (
	SummaryStats struct {
		statsHead
		lessons.Summary
	}
	EvidenceStats struct {
		statsHead
		lessons.Evidence
		page
	}
	LeakStats struct {
		statsHead
		lessons.Leaks
		LeakCount int `json:"leak_count"`
		WeakCount int `json:"weak_signal_count"`
		page
	}
	RecurrenceStats struct {
		statsHead
		lessons.Recurrence
		page
	}
	BehaviorStats struct {
		statsHead
		lessons.Behavior
		page
	}
	RecordStats struct {
		statsHead
		matches
	}
)

// A statsQuery is one question put to the lessons.
type statsQuery struct {
	statsHead
	log    *lessons.Log
	days   int
	window window
}

var statsViews = map[string]func(statsQuery) (any, Guidance, error){
	"default":     statsQuery.summary,
	"evidence":    statsQuery.evidence,
	"leaks":       statsQuery.leaks,
	"recurrence":  statsQuery.recurrence,
	"behavior":    statsQuery.behavior,
	"preventions": func(q statsQuery) (any, Guidance, error) { return q.records(lessons.Prevention) },
	"rejections":  func(q statsQuery) (any, Guidance, error) { return q.records(lessons.Rejection) },
}

func lessonStats(req *Request, args statsArgs) (any, Guidance, error) {
	log, state, err := openLessons(req)
	if err != nil {
		return nil, Guidance{}, err
	}
	view := cmp.Or(args.View, "default")
	return statsViews[view](statsQuery{statsHead{state, view}, log, args.Window, req.window})
}

func (q statsQuery) say(p page, format string, args ...any) Guidance {
	return q.guide(p.more("lessons_stats"), fmt.Sprintf(format, args...))
}

func (q statsQuery) summary() (any, Guidance, error) {
	s := q.log.Summary()
	return SummaryStats{q.statsHead, s}, q.say(page{}, "The store holds %s", artefacts.Count(s.Total, "lesson")), nil
}

func (q statsQuery) evidence() (any, Guidance, error) {
	e, err := q.log.Evidence(time.Now(), q.days)
	q.Damaged += e.Damaged
	r := EvidenceStats{statsHead: q.statsHead, Evidence: e}
	r.Recurring, r.page = paginate(q.window, e.Recurring, same)
	return r, q.say(r.page, "In the last %s: %s and %s", artefacts.Count(e.WindowDays, "day"),
		artefacts.Count(e.Evidenced, "evidenced prevention"), artefacts.Count(e.Leaks, "leak")), err
}

// leaks pages both of its lists together, as if the weak signals followed the leaks.
func (q statsQuery) leaks() (any, Guidance, error) {
	all, err := q.log.Leaks()
	q.Damaged += all.Damaged
	shown, p := paginate(q.window, append(all.Leaks, all.Weak...), same)
	split := min(max(len(all.Leaks)-q.window.offset, 0), len(shown))
	r := LeakStats{q.statsHead, all, len(all.Leaks), len(all.Weak), p}
	r.Leaks.Leaks, r.Weak = shown[:split], shown[split:]
	return r, q.say(p, "Found %s and %s after %s", artefacts.Count(r.LeakCount, "leak"),
		artefacts.Count(r.WeakCount, "weak signal"), artefacts.Count(all.Events, "surface event")), err
}

func (q statsQuery) recurrence() (any, Guidance, error) {
	r := RecurrenceStats{statsHead: q.statsHead, Recurrence: q.log.Recurrence(time.Now(), q.days)}
	r.Recurring, r.page = paginate(q.window, r.Recurring, same)
	return r, q.say(r.page, "Found %s", artefacts.Count(r.Total, "recurring failure")), nil
}

func (q statsQuery) behavior() (any, Guidance, error) {
	r := BehaviorStats{statsHead: q.statsHead, Behavior: q.log.Behavior()}
	r.Groups, r.page = paginate(q.window, r.Groups, same)
	return r, q.say(r.page, "Misses that say what was intended or corrected: %d of %d", r.WithTexture, r.Misses), nil
}

func (q statsQuery) records(kind string) (any, Guidance, error) {
	m := searchLessons(q.log, lessons.Filter{Type: kind}, q.window)
	return RecordStats{q.statsHead, m}, q.say(m.page, "The store holds %s", artefacts.Count(m.Total, kind)), nil
}

type listingResult struct {
	storeState
	lessons.Listing
	RecordCount int `json:"record_count"`
}

// lessonResources are cma-mcp's four. Three of them answer from a tool that is not listed.
func lessonResources() []Resource {
	resource := func(name, title, description string, t *Tool) Resource {
		return Resource{URI: "cortexbuild://lessons/" + name, alias: "cma://" + name, Name: "lessons/" + name, Title: title, Description: description, tool: t}
	}
	listing := func(noun, kind string) *Tool {
		return Define(Tool{Effect: Read}, func(req *Request, _ struct{}) (listingResult, Guidance, error) {
			log, p, err := openLessons(req)
			if err != nil {
				return listingResult{}, Guidance{}, err
			}
			list := log.Listing(kind, time.Now())
			list.Records, _ = paginate(req.window, list.Records, same)
			return listingResult{p, list, len(list.Records)}, p.guide(nil, fmt.Sprintf("Showing %d of %s", len(list.Records), artefacts.Count(list.Total, noun))), nil
		})
	}
	return []Resource{
		resource("decisions", "Recent decisions", "The newest decisions of the last 180 days.", listing("recent decision", lessons.Decision)),
		resource("rejections", "Recent rejections", "The newest options ruled out in the last 30 days.", listing("recent rejection", lessons.Rejection)),
		resource("core", "Learnings", "The newest distilled learnings that are not retired.", listing("learning", lessons.Core)),
		resource("stats", "Lesson counts", "How many lessons there are of each type.", nil),
	}
}
