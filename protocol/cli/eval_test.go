package cli

import (
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"cortexbuild.local/cortexbuild/artefacts/evals"
)

func TestOversizeResultsAreRefusedUnread(t *testing.T) {
	file, err := os.Create(filepath.Join(t.TempDir(), "results.xml"))
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	if err := file.Truncate(evals.MaxResultBytes + 1); err != nil {
		t.Fatal(err)
	}
	_, err = (&call{stdin: file}).readResults("-")
	read, _ := file.Seek(0, io.SeekCurrent)
	if err == nil || !strings.Contains(err.Error(), "larger than") || read > 0 {
		t.Errorf("got %v, after %d bytes", err, read)
	}
}
