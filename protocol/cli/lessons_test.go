package cli

import (
	"context"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"strings"
	"testing"
	"time"
)

func TestClassifier(t *testing.T) {
	if _, err := exec.LookPath("sh"); err != nil {
		t.Skip("the classifier needs sh")
	}
	const script = `env 'CMA_FM_CLASSIFIER=cut -d" " -f1; echo second line'
cortexbuild lessons miss '$HOME stays text' --json
stdout '"fm": "\$HOME"'
cortexbuild lessons miss 'Tagged by hand' --fm mine --json
stdout '"fm": "mine"'
env 'CMA_FM_CLASSIFIER=echo half; exit 3'
cortexbuild lessons miss 'Kept without a tag' --json
! stdout '"fm"'
stderr 'CMA_FM_CLASSIFIER failed'
`
	if err := runScript(t, script); err != nil {
		t.Error(err)
	}
	if _, err := classify(t.Context(), "exec sleep 30", "", 10*time.Millisecond); err == nil || !strings.Contains(err.Error(), "within 10ms") {
		t.Errorf("a slow classifier: %v", err)
	}
}

func TestASlowClassifierLeavesNothingRunning(t *testing.T) {
	pipe := filepath.Join(t.TempDir(), "pipe")
	if runtime.GOOS == "windows" || exec.Command("mkfifo", pipe).Run() != nil {
		t.Skip("it needs process groups and mkfifo")
	}
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	go classify(ctx, "(sleep 20; echo survived) > '"+pipe+"' & wait", "", time.Hour)
	// Opening waits for the shell's child to start, and reading for it to end.
	file, err := os.Open(pipe)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	cancel()
	if text, err := io.ReadAll(file); err != nil || len(text) > 0 {
		t.Errorf("the classifier's child wrote %q (%v)", text, err)
	}
}

func TestVersionMarksADirtyBuild(t *testing.T) {
	for modified, want := range map[string]string{"true": "abc+dirty", "false": "abc"} {
		var b build
		b.stamp([]debug.BuildSetting{{Key: "vcs.modified", Value: modified}, {Key: "vcs.revision", Value: "abc"}})
		if b.GitSHA != want {
			t.Errorf("got %s, want %s", b.GitSHA, want)
		}
	}
}
