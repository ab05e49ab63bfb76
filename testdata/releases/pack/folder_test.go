package main

import (
	"maps"
	"testing"

	"cortexbuild.local/cortexbuild/testdata/fixture"
)

func TestWriteReplacesNothing(t *testing.T) {
	dir := fixture.Dir(t, "-- notes --\nmine\n-- proxy/list --\nv1\n")
	want := fixture.Snapshot(t, dir)

	err := folder{"added": []byte("new\n"), "proxy/list": []byte("v2\n")}.write(dir)
	if got := fixture.Snapshot(t, dir); err == nil || !maps.Equal(got, want) {
		t.Errorf("a clash gave error %v, and left %q", err, got)
	}

	err = folder{"added": []byte("new\n"), "proxy/list": []byte("v1\n")}.write(dir)
	want["added"] = "new\n"
	if got := fixture.Snapshot(t, dir); err != nil || !maps.Equal(got, want) {
		t.Errorf("an equal file gave error %v, and left %q", err, got)
	}
}
