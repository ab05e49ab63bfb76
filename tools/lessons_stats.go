package tools

import (
	"cmp"
	"fmt"
	"time"

	"cortexbuild.local/cortexbuild/artefacts/lessons"
)

type statsArgs struct {
	View   string `json:"view" enum:"default,evidence,leaks,recurrence,preventions,rejections,behavior"`
	Window int    `json:"window" min:"1" max:"3650" doc:"Days, for evidence and recurrence"`
	paging
}

type statsResult struct {
	statsHead
	figures any // a struct, whose fields stand beside the head's
}

type statsHead struct {
	practice
	View string `json:"view" doc:"its figures follow; lessons.md lists them"`
}

// MarshalJSON joins two objects, because views give one key different types, which one struct cannot.
func (r statsResult) MarshalJSON() ([]byte, error) {
	head := encode(r.statsHead)
	head[len(head)-1] = ','
	return append(head, encode(r.figures)[1:]...), nil
}

// A statsView is one view's figures, with what the guidance says of them.
type statsView struct {
	figures any
	summary string
	page    page
	damaged int // lines among the surface events
}

var statsViews = map[string]func(log *lessons.Log, days int, w window) (statsView, error){
	"default":     summaryView,
	"evidence":    evidenceView,
	"leaks":       leaksView,
	"recurrence":  recurrenceView,
	"behavior":    behaviorView,
	"preventions": recordsView(lessons.Prevention),
	"rejections":  recordsView(lessons.Rejection),
}

func lessonStats(req *Request, args statsArgs) (statsResult, Guidance, error) {
	log, p, err := openLessons(req)
	if err != nil {
		return statsResult{}, Guidance{}, err
	}
	name := cmp.Or(args.View, "default")
	v, err := statsViews[name](log, args.Window, req.window)
	p.Damaged += v.damaged
	return statsResult{statsHead{p, name}, v.figures}, p.guide(v.summary, v.page.more("lessons_stats")...), err
}

func summaryView(log *lessons.Log, _ int, _ window) (statsView, error) {
	s := log.Summary()
	return statsView{figures: s, summary: "The store holds " + count(s.Total, "lesson")}, nil
}

func evidenceView(log *lessons.Log, days int, w window) (statsView, error) {
	e, err := log.Evidence(time.Now(), days)
	f := struct {
		lessons.Evidence
		page
	}{Evidence: e}
	f.Recurring, f.page = paginate(w, e.Recurring, same)
	return statsView{f, fmt.Sprintf("In the last %s: %s and %s", count(e.WindowDays, "day"),
		count(e.Evidenced, "evidenced prevention"), count(e.Leaks, "leak")), f.page, e.Damaged}, err
}

// leaksView pages both of its lists together, as if the weak signals followed the leaks.
func leaksView(log *lessons.Log, _ int, w window) (statsView, error) {
	all, err := log.Leaks()
	shown, p := paginate(w, append(all.Leaks, all.Weak...), same)
	split := min(max(len(all.Leaks)-w.offset, 0), len(shown))
	f := struct {
		lessons.Leaks
		LeakCount int `json:"leak_count"`
		WeakCount int `json:"weak_signal_count"`
		page
	}{all, len(all.Leaks), len(all.Weak), p}
	f.Leaks.Leaks, f.Weak = shown[:split], shown[split:]
	return statsView{f, fmt.Sprintf("Found %s and %s after %s", count(f.LeakCount, "leak"),
		count(f.WeakCount, "weak signal"), count(all.Events, "surface event")), p, all.Damaged}, err
}

func recurrenceView(log *lessons.Log, days int, w window) (statsView, error) {
	f := struct {
		lessons.Recurrence
		page
	}{Recurrence: log.Recurrence(time.Now(), days)}
	f.Recurring, f.page = paginate(w, f.Recurring, same)
	return statsView{figures: f, summary: "Found " + count(f.Total, "recurring failure"), page: f.page}, nil
}

func behaviorView(log *lessons.Log, _ int, w window) (statsView, error) {
	f := struct {
		lessons.Behavior
		page
	}{Behavior: log.Behavior()}
	f.Groups, f.page = paginate(w, f.Groups, same)
	return statsView{figures: f, summary: fmt.Sprintf("Misses that say what was intended or corrected: %d of %d", f.WithTexture, f.Misses), page: f.page}, nil
}

func recordsView(kind string) func(*lessons.Log, int, window) (statsView, error) {
	return func(log *lessons.Log, _ int, w window) (statsView, error) {
		m := searchLessons(log, lessons.Filter{Type: kind}, w)
		return statsView{figures: m, summary: "The store holds " + count(m.Total, kind), page: m.page}, nil
	}
}

type listingResult struct {
	practice
	lessons.Listing
	RecordCount int `json:"record_count"`
}

// lessonResources are cma-mcp's four. Three of them answer from a tool that is not listed.
func lessonResources() []Resource {
	resource := func(name, title, description string, t *Tool) Resource {
		return Resource{URI: "cortexbuild://lessons/" + name, alias: "cma://" + name, Name: "lessons/" + name, Title: title, Description: description, tool: t}
	}
	listing := func(noun string, pick func(*lessons.Log, time.Time) lessons.Listing) *Tool {
		return Define(Tool{Effect: Read}, func(req *Request, _ struct{}) (listingResult, Guidance, error) {
			log, p, err := openLessons(req)
			if err != nil {
				return listingResult{}, Guidance{}, err
			}
			list := pick(log, time.Now())
			list.Records, _ = paginate(req.window, list.Records, same)
			return listingResult{p, list, len(list.Records)}, p.guide(fmt.Sprintf("Showing %d of %s", len(list.Records), count(list.Total, noun))), nil
		})
	}
	core := func(log *lessons.Log, _ time.Time) lessons.Listing { return log.Core() }
	return []Resource{
		resource("decisions", "Recent decisions", "The newest decisions of the last 180 days.", listing("recent decision", (*lessons.Log).Decisions)),
		resource("rejections", "Recent rejections", "The newest options ruled out in the last 30 days.", listing("recent rejection", (*lessons.Log).Rejections)),
		resource("core", "Learnings", "The newest distilled learnings that are not retired.", listing("learning", core)),
		resource("stats", "Lesson counts", "How many lessons there are of each type.", nil),
	}
}
