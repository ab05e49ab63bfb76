package tools

import (
	"bytes"
	"errors"
	"io/fs"
	"time"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/assess"
)

const (
	assessCommand = "cortexbuild assess"
	citeEvidence  = "Cite evidence as path:line."

	// staleLag is how long a kept answer may go without checking every file that the assessment read.
	staleLag = time.Second
)

// assessment is what assess would store now.
var assessment = &source[*assess.Reports]{load: assess.Run}

type freshness struct {
	Fresh bool `json:"fresh" doc:"Assess now, in memory, instead of reading the stored report"`
}

type reportArgs struct {
	paging
	freshness
}

// reportState is embedded in the result of each of the four reports.
type reportState struct {
	Present     bool   `json:"present"`
	Stale       bool   `json:"stale" doc:"assess would now store something else"`
	StaleReason string `json:"stale_reason,omitempty" doc:"only when the repository can no longer be assessed"`
	Persisted   bool   `json:"persisted" doc:"false with fresh: true"`
}

// guide makes a report's guidance from a summary without its full stop.
func (s reportState) guide(summary string, next ...string) Guidance {
	if s.Stale {
		summary += " (stale)"
		next = append([]string{"The repository has changed since it was assessed: call again with fresh: true for a current answer.",
			askToRun(assessCommand, "update the reports")}, next...)
	}
	return Guidance{Summary: summary + ".", Cite: citeEvidence, Next: next}
}

// A report is one of the files that assess stores.
type report[T assess.Report[T]] struct {
	path   string
	stored *source[T]
	pick   func(*assess.Reports) T
}

func newReport[T assess.Report[T]](path string, pick func(*assess.Reports) T) report[T] {
	load := func(repo *artefacts.Repo) (stored T, err error) {
		err = repo.ReadJSON(path, `run "`+assessCommand+`" to rebuild it`, &stored)
		if errors.Is(err, fs.ErrNotExist) {
			err = errAbsent
		}
		return stored, err
	}
	return report[T]{path, &source[T]{load, []string{path}}, pick}
}

func (r report[T]) read(req *Request, args reportArgs) (value T, s reportState, err error) {
	absent := Missing{Artefact: r.path, CreateWith: assessCommand, subject: "The repository has not been assessed",
		instead: "Call again with fresh: true to assess in memory; that writes nothing."}
	s = reportState{Present: true, Persisted: !args.Fresh}
	current := assessment
	if isShared(req.Context) {
		current = sharedAssessment
	}
	if args.Fresh {
		now, err := current.require(req, absent)
		if err != nil {
			return value, s, err
		}
		return r.pick(now), s, nil
	}
	if value, err = r.stored.require(req, absent); err != nil {
		return value, s, err
	}
	// The stored report is still worth having when a new one cannot be made.
	now, err := current.getLagging(req, staleLag)
	if err != nil {
		s.Stale, s.StaleReason = true, err.Error()
		return value, s, nil
	}
	s.Stale = !bytes.Equal(encode(value.Stored()), encode(r.pick(now).Stored()))
	return value.Restored(r.pick(now)), s, nil
}
