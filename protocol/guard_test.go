package protocol

import (
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"cortexbuild.local/cortexbuild/testdata/fixture"
)

const marker = "-- " + markerPath + " --\n"

func TestGuard(t *testing.T) {
	requests := request(1, "initialize", "") + request(2, "ping", "") + request(3, "server/discover", modern) +
		request(4, "tools/list", "") + request(5, "unknown", "") + `{"jsonrpc":"2.0","method":"notifications/initialized"}`
	for _, c := range []struct {
		files, token, authorization string
		open                        bool
	}{
		{"", "", "", true},
		{"", "", "Bearer s3cret", true},
		{"", "s3cret", "Bearer s3cret", true},
		{marker, "s3cret", "bEARER s3cret", true},
		{"", "s3cret\r\n", " Bearer  s3cret\n", true},
		{"", "s3cret", "", false},
		{"", "s3cret", "s3cret", false},
		{"", "s3cret", "Basic s3cret", false},
		{"", "s3cret", "Bearer S3CRET", false},
		{"", "s3cret", "Bearer s3cre", false},
		{"", "s3cret", "Bearer s3cret x", false},
		{"", " ", "Bearer  ", false},
		{marker, "", "", false},
		{marker, "", "Bearer ", false},
		{marker, "", "Bearer s3cret", false},
		{"-- " + markerPath + "/file --\n", "", "", false},
		{"-- .cortexbuild/mcp --\n", "", "", false},
	} {
		var log strings.Builder
		env := map[string]string{tokenVariable: c.token, authorizationVariable: c.authorization}
		out := pipe(t, newServer(t, openRepo(t, c.files), env, &log), requests)
		refusals, logged := 5, 1
		if c.open {
			refusals, logged = 0, 0
		}
		if strings.Count(out, "\n") != 5 || strings.Count(out, `"error":{"code":-32001,"message":"unauthorized"}}`) != refusals ||
			strings.Count(log.String(), "\n") != logged || strings.Contains(out+log.String(), "s3cre") {
			t.Errorf("%+v: replied %s and logged %q", c, out, &log)
		}
	}
}

func TestGuardClosesWhenTheMarkerCannotBeChecked(t *testing.T) {
	for _, c := range []struct{ link, target string }{
		{markerPath, "nowhere"},
		{".cortexbuild/mcp", "nowhere"},
		{".cortexbuild/mcp", "mcp"},
		{".cortexbuild/mcp", t.TempDir()},
		{".cortexbuild", "nowhere"},
	} {
		repo := openRepo(t, "")
		link := filepath.Join(repo.Dir(), c.link)
		check(t, os.MkdirAll(filepath.Dir(link), 0o777))
		if err := os.Symlink(c.target, link); err != nil {
			t.Skip(err)
		}
		if NewGuard(repo, func(string) string { return "" }).Allows() {
			t.Errorf("open with %s -> %s", c.link, c.target)
		}
	}
}

func TestRunningServerNoticesTheMarker(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		repo := openRepo(t, "")
		say := converse(t, newServer(t, repo, nil, io.Discard))
		before := say(request(1, "ping", ""))
		fixture.Write(t, repo.Dir(), marker)
		time.Sleep(markerRecheck + time.Millisecond)
		after := say("[" + strings.TrimSpace(request(2, "ping", "")) + "]\n")
		if !strings.Contains(before, `"result"`) || !strings.Contains(after, `"id":2,"error":{"code":-32001`) {
			t.Errorf("before: %safter: %s", before, after)
		}
	})
}
