package code

import (
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"strconv"
	"time"

	"cortexbuild.local/cortexbuild/artefacts"
)

// lstat uses a plain path, since os.Root would cost a system call for each part of it. Nothing is opened.
func lstat(repo *artefacts.Repo, name string) (fs.FileInfo, error) {
	return os.Lstat(filepath.Join(repo.Dir(), name))
}

// stampOf returns what changes when a file does, and when that last was. It is "" for an absent file.
func stampOf(repo *artefacts.Repo, name string) (string, time.Time) {
	info, err := lstat(repo, name)
	if err != nil {
		return "", time.Time{}
	}
	return stampFrom(info)
}

func stampFrom(info fs.FileInfo) (string, time.Time) {
	// Tools can set the modification time back, but not the status time, which each system names differently.
	changed := info.ModTime()
	if sys := reflect.Indirect(reflect.ValueOf(info.Sys())); sys.Kind() == reflect.Struct {
		for _, name := range []string{"Ctim", "Ctimespec"} {
			if t := sys.FieldByName(name); t.IsValid() {
				changed = time.Unix(t.Field(0).Int(), t.Field(1).Int())
				break
			}
		}
	}
	return strconv.FormatInt(info.Size(), 36) + " " + strconv.FormatInt(info.ModTime().UnixNano(), 36) + " " + strconv.FormatInt(changed.UnixNano(), 36), changed
}

// settledStamp is "" for a file just written: file times advance in ticks, so its next write could share the stamp.
func settledStamp(repo *artefacts.Repo, name string) string {
	stamp, changed := stampOf(repo, name)
	tick := 50 * time.Millisecond
	if changed.Nanosecond() == 0 {
		tick = 2 * time.Second
	}
	if time.Since(changed).Abs() < tick {
		return ""
	}
	return stamp
}
