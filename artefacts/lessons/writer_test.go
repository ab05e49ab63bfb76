package lessons

import (
	"bufio"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"cortexbuild.local/cortexbuild/artefacts"
)

func TestFirstWriteInARepository(t *testing.T) {
	dir := t.TempDir()
	locked := must(artefacts.OpenWriter(dir)) // no capture waits for it
	defer locked.Close()
	s := For(repoAt(t, dir), "")
	r, _ := capture(s, Record{Type: Miss, Description: "é <😀>\n", FM: "tz"})
	must(0, s.Writer().LogSurface(Filter{Surface: "s"}, []Record{r}, epoch))
	equal(t, "record", must(s.repo.ReadText(r.Path)), `{"schema_version": "1.0", "type": "miss", "id": "`+r.ID+
		`", "timestamp": "2026-01-02T10:00:00.000000Z", "description": "\u00e9 <\ud83d\ude00>\n", "fm": "tz"}`+"\n")
	_, event, _ := strings.Cut(must(s.repo.ReadText(Dir+"/"+eventsFile)), `Z", `)
	equal(t, "event", event, `"filter_surface": "s", "filter_file": "", "filter_type": "", "filter_limit": 10, "matched": [{"id": "`+
		r.ID+`", "type": "miss", "surface": "", "fm": "tz"}]}`+"\n")
	equal(t, "attributes", must(s.repo.ReadText(Dir+"/.gitattributes")), "*.jsonl merge=union\n")
}

func TestRefusedCaptures(t *testing.T) {
	s := storeOf(t, "run.sh", "")
	refused := []Record{{Type: Miss, Description: " "}, {Type: retirement, Description: "x"}}
	if os.Symlink("run.sh", filepath.Join(s.outside, "misses.jsonl")) == nil {
		refused = append(refused, Record{Type: Miss, Description: "x"})
	}
	for _, r := range refused {
		if _, _, err := s.Writer().Capture(r, epoch); err == nil {
			t.Errorf("captured %+v", r)
		}
	}
}

func TestRepeats(t *testing.T) {
	s := storeOf(t)
	for i, c := range []struct {
		kind, description, surface, fm string
		count                          int
	}{
		{Miss, "a", "auth", "tz", 0}, {Miss, "b", "auth", "tz", 2}, {Miss, "c", "auth", "tz", 3}, {Miss, "d", "auth", "", 0},
		{Miss, "e", "", "", 0}, {Miss, "f", "", "", 0}, {Miss, "F ", "", "", 2},
		{Decision, "a", "auth", "", 0}, {Decision, "b", "auth", "", 0}, {Decision, "a", "auth", "", 2},
	} {
		_, repeat := capture(s, Record{Type: c.kind, Description: c.description, Surface: c.surface, FM: c.fm})
		equal(t, fmt.Sprint("capture ", i), []int{repeat.Count, len(repeat.Previous)}, []int{c.count, max(c.count-1, 0)})
	}
}

func TestRetire(t *testing.T) {
	s := storeOf(t, "core.jsonl", line(Core, "c1", 0, `"description":"Use UTC"`)+line(Core, "c2", 1, `"description":"utc"`))
	equal(t, "by text", ids(must(s.Writer().Retire("UTC", epoch))), "c1")
	equal(t, "again", ids(must(s.Writer().Retire("UTC", epoch))), "")
	equal(t, "by id", ids(must(s.Writer().Retire("c2", epoch))), "c2")
	kept, _, err := s.Writer().Capture(Record{Type: Core, Description: "New"}, epoch)
	equal(t, "left", ids(must(s.Load()).Learnings()), must(kept, err).ID)
}

func TestLineTornAfterTheLook(t *testing.T) {
	s := storeOf(t, "misses.jsonl", `{"type": "mi`)
	f := must(os.OpenFile(filepath.Join(s.outside, "misses.jsonl"), os.O_RDWR|os.O_APPEND, 0))
	defer f.Close()
	must(0, appendLine(f, 0, `{"id": "a"}`))
	equal(t, "records", ids(must(s.Load()).surface(Filter{})), "a")
}

func TestEightProcessesLoseNothing(t *testing.T) {
	const each = 40
	if dir := os.Getenv("LESSONS_TEST_REPO"); dir != "" {
		s := For(repoAt(t, dir), "")
		for i := range each {
			r, _ := capture(s, Record{Type: Miss, Description: "x", Excerpt: strings.Repeat("y", i*300)})
			fmt.Println(r.ID)
		}
		os.Exit(0)
	}
	dir := t.TempDir()
	var acknowledged [8][]string
	var running sync.WaitGroup
	for i := range acknowledged {
		child := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
		child.Env, child.Stderr = append(os.Environ(), "LESSONS_TEST_REPO="+dir), os.Stderr
		lines := bufio.NewScanner(must(child.StdoutPipe()))
		must(0, child.Start())
		running.Go(func() {
			for lines.Scan() {
				if acknowledged[i] = append(acknowledged[i], lines.Text()); i%2 == 1 && len(acknowledged[i]) == 3*i {
					child.Process.Kill()
				}
			}
			if err := child.Wait(); i%2 == 0 && (err != nil || len(acknowledged[i]) != each) {
				t.Errorf("process %d captured %d: %v", i, len(acknowledged[i]), err)
			}
		})
	}
	running.Wait()
	stored := byID(must(For(repoAt(t, dir), "").Load()).newest)
	for i, all := range acknowledged {
		for _, id := range all {
			if stored[id] == nil {
				t.Errorf("process %d lost %s", i, id)
			}
		}
	}
}

func TestSurfaceEventsLeaveTheLogAlone(t *testing.T) {
	s := storeOf(t, "misses.jsonl", line(Miss, "a", 0, `"surface":"s"`), eventsFile, "")
	log := must(s.Load())
	// A file just written is read on every Load, for up to two seconds.
	for tries := 0; tries < 100 && log != must(s.Load()); tries++ {
		time.Sleep(30 * time.Millisecond)
		log = must(s.Load())
	}
	must(0, s.Writer().LogSurface(Filter{}, log.surface(Filter{}), epoch))
	equal(t, "same log", must(s.Load()) == log, true)
	equal(t, "events", must(log.Leaks()).Events, 1)
}

func TestNoFileOutgrowsWhatCanBeRead(t *testing.T) {
	const utf16Mark, text = "\xff\xfe", "0123456789"
	for room, fits := range map[int64]bool{24: true, 22: false, 0: false} {
		s := storeOf(t, "misses.jsonl", utf16Mark)
		name := filepath.Join(s.outside, "misses.jsonl")
		must(0, os.Truncate(name, artefacts.MaxFileSize-room))
		err := s.Writer().append("misses.jsonl", text)
		if size := must(os.Stat(name)).Size(); size > artefacts.MaxFileSize || fits != (err == nil) || !fits && !strings.Contains(err.Error(), "limit of 64 MiB") {
			t.Errorf("with room for %d bytes: size %d, %v", room, size, err)
		}
	}
}
