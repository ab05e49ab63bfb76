package cli

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/guidance"
	"cortexbuild.local/cortexbuild/artefacts/lessons"
)

var lessonTypes = []string{lessons.Miss, lessons.Decision, lessons.Rejection, lessons.Prevention, lessons.Core}

var surfaceOption = option{"surface", "S", "the area of work, such as auth"}

var lessonsCommands = &command{
	name:    "lessons",
	summary: "Capture a failure once, and have it come back when it would repeat",
	details: "Lessons are kept in " + lessons.Dir + "/, or in the folder that CMA_DIR names.",
	sub: []*command{{
		name:    "miss",
		summary: "Record a failure",
		details: `Without --fm, the command in CMA_FM_CLASSIFIER is given the description on its
standard input, and 5 seconds to print a tag.`,
		args: "DESCRIPTION",
		options: []option{surfaceOption,
			{"fm", "TAG", "the failure mode: any tag; the same surface and tag make a repeat"},
			{"files", "PATH,...", "the files concerned"},
			{"intended", "TEXT", "what was about to be done"},
			{"corrected", "TEXT", "what was right"},
			{"excerpt", "TEXT", "the exchange in which it happened"},
			{"excerpt-from", "FILE", "read the excerpt from a file"}, jsonOption},
		examples: []string{`cortexbuild lessons miss "Compared expiry in local time" --surface auth --fm timezone --files auth/token.go`},
		tool:     "lessons_miss",
		run:      recordMiss,
	}, {
		name:     "decision",
		summary:  "Record a choice and its reason",
		args:     "DESCRIPTION",
		options:  []option{surfaceOption, {"applies-when", "WORDS", "also surface it for a surface or file that holds one of these"}, jsonOption},
		examples: []string{`cortexbuild lessons decision "Migrations only add: old pods still run" --applies-when migrate,schema`},
		tool:     "lessons_decision",
		run:      recordLesson,
	}, {
		name:     "reject",
		summary:  "Record an option that was ruled out",
		args:     "DESCRIPTION",
		options:  []option{surfaceOption, {"revisit-when", "TEXT", "what would reopen it"}, jsonOption},
		examples: []string{`cortexbuild lessons reject "Redis for sessions: one more service" --revisit-when "a second region"`},
		tool:     "lessons_reject",
		run:      recordLesson,
	}, {
		name:     "prevented",
		summary:  "Record that a lesson stopped a repeat",
		args:     "DESCRIPTION",
		options:  []option{{"miss-id", "ID", "the miss that did not repeat"}, {"warning-id", "ID", "the lesson that gave the warning"}, jsonOption},
		examples: []string{`cortexbuild lessons prevented "Used UTC for the refresh token" --miss-id 20260102-090000-5f3a9c1e`},
		tool:     "lessons_prevented",
		run:      recordLesson,
	}, {
		name:    "surface",
		summary: "Show the lessons for an area, a file or a task",
		args:    "[QUERY...]",
		options: []option{surfaceOption,
			{"file", "PATH", "only lessons whose files hold this text"},
			{"type", "TYPE", "only miss, decision, rejection, prevention or core"},
			{"query", "WORDS", "rank by relevance to plain words; the same as QUERY"},
			{"limit", "N", "show at most N (default 10)"},
			{"no-log", "", "do not log a surface event"}, jsonOption},
		examples: []string{"cortexbuild lessons surface --file auth/token.go", "cortexbuild lessons surface token expiry --no-log"},
		run:      surfaceLessons,
	}, {
		name:    "distill",
		summary: "Store a learning, retire one, or review what recurs",
		args:    "[LEARNING]",
		options: []option{surfaceOption,
			{"scope", "SCOPE", "project, language or general"},
			{"retire", "PATTERN", "retire each learning that holds this text, or has this id"},
			{"review", "", "list the failures that recur"}, jsonOption},
		examples: []string{`cortexbuild lessons distill "Compare times in UTC" --surface auth`, "cortexbuild lessons distill --review"},
		tool:     "lessons_distill",
		run:      distillLessons,
	}, statsCommand},
}

// lessonsDir returns CMA_DIR. Hosts start servers without a shell, so a leading ~ is expanded here.
func (c *call) lessonsDir() string {
	dir, home := c.getenv("CMA_DIR"), cmp.Or(c.getenv("HOME"), c.getenv("USERPROFILE"))
	if rest, ok := strings.CutPrefix(filepath.ToSlash(dir), "~/"); ok && home != "" {
		return filepath.Join(home, rest)
	}
	return dir
}

func (c *call) lessonStore() (*lessons.Store, error) {
	if dir := c.lessonsDir(); dir != "" {
		return lessons.For(nil, dir), nil
	}
	repo, err := c.repo()
	if errors.Is(err, errNoRepo) {
		err = fmt.Errorf("%w; or set CMA_DIR to a folder for lessons", err)
	}
	if err != nil {
		return nil, err
	}
	return lessons.For(repo, ""), nil
}

func recordLesson(c *call) error { return c.askLessons(c.arguments("description")) }

func distillLessons(c *call) error {
	args := c.arguments("description")
	var modes []string
	for mode, given := range map[string]bool{"default": len(c.args) > 0, "retire": c.on("retire"), "review": c.on("review")} {
		if given {
			modes = append(modes, mode)
		}
	}
	if len(modes) != 1 {
		return usagef("give one of LEARNING, --retire PATTERN and --review")
	}
	args["mode"], args["pattern"] = modes[0], args["retire"]
	delete(args, "retire")
	return c.askLessons(args)
}

// surfaceLessons asks the store and not the tool, since cma's command line takes any type and limit.
func surfaceLessons(c *call) error {
	limit, err := strconv.Atoi(cmp.Or(c.flag("limit"), strconv.Itoa(lessons.DefaultLimit)))
	if err != nil || limit < 1 {
		return usagef("--limit must be a whole number from 1")
	}
	if c.on("type") && !slices.Contains(lessonTypes, c.flag("type")) {
		return usagef("--type must be miss, decision, rejection, prevention or core")
	}
	store, err := c.lessonStore()
	if err != nil {
		return err
	}
	log, err := store.Load()
	if err != nil {
		return err
	}
	filter := lessons.Filter{Surface: c.flag("surface"), File: c.flag("file"), Type: c.flag("type"),
		Query: strings.Join(append(c.args, c.flags["query"]...), " "), Limit: limit}
	repo, _ := c.repo() // with CMA_DIR there may be none
	filter.Former = guidance.Guide{Repo: repo, Store: store, Memory: new(guidance.Memory)}.FormerNames(filter.File)
	matched, total := log.Search(filter)
	logged := !c.on("no-log")
	if logged {
		if err := store.Writer().LogSurface(filter, matched, time.Now()); err != nil {
			logged = false
			c.warnf("no surface event was logged: %v", err)
		}
	}
	if c.on("json") {
		return c.printJSON(struct {
			Matched []lessons.Record `json:"matched"`
			Count   int              `json:"matched_count"`
			Total   int              `json:"total"`
			Damaged int              `json:"damaged_lines"`
			Logged  bool             `json:"event_logged"`
		}{matched, len(matched), total, log.Damaged, logged})
	}
	if log.Damaged > 0 {
		c.warnf("skipped %v", artefacts.Count(log.Damaged, "damaged line"))
	}
	c.printLessons(matched)
	if total == 0 {
		c.printf("No captures match.\n")
	} else if total > len(matched) {
		c.printf("\nShowing %d of %d; --limit shows more.\n", len(matched), total)
	}
	return nil
}
