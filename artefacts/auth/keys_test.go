package auth

import (
	"bytes"
	"encoding/base64"
	"errors"
	"fmt"
	"math/rand"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"
	"testing/quick"
	"time"

	"cortexbuild.local/cortexbuild/artefacts"
)

// entry is a stored key whose secret is "cc_" and its id.
func entry(id string) string {
	return fmt.Sprintf(`{"id": %q, "name": "ci", "role": "editor", "created": "2030-01-01T00:00:00Z", "sha256": %q}`, id, artefacts.Digest("cc_"+id))
}

func fileOf(entries ...string) string {
	return "{\"format\": 1, \"keys\": [\n" + strings.Join(entries, ",\n") + "\n]}\n"
}

func keysHolding(t testing.TB, text string) *Keys {
	keys := KeysAt(filepath.Join(t.TempDir(), "keys.json"))
	must(t, os.WriteFile(keys.file, []byte(text), 0o600))
	return keys
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestLifeOfAKey(t *testing.T) {
	dir := t.TempDir()
	server, command := RepoKeys(dir), RepoKeys(dir)
	verify := func(secret string, at time.Time, want error) {
		t.Helper()
		if _, err := server.Verify(secret, at); err != want {
			t.Errorf("Verify at %v: %v, want %v", at, err, want)
		}
	}
	verify("", now, ErrUnknownKey)
	key, secret, err := command.Create(" ci ", Editor, time.Hour, now)
	must(t, err)
	if raw, _ := base64.RawURLEncoding.DecodeString(strings.TrimPrefix(secret, "cc_")); len(raw) != 32 {
		t.Errorf("the secret holds %d bytes", len(raw))
	}
	if got, err := server.Verify(secret, now); got != key || got.Name != "ci" || !server.Active(key.ID, now) {
		t.Errorf("got %+v, %v; want %+v", got, err, key)
	}
	verify(secret[:len(secret)-1], now, ErrUnknownKey)
	verify(artefacts.Digest(secret), now, ErrUnknownKey)
	verify(secret, now.Add(time.Hour-time.Second), nil)
	verify(secret, now.Add(time.Hour), ErrExpiredKey)

	file := filepath.Join(dir, keysPath)
	if text, _ := os.ReadFile(file); strings.Contains(string(text), secret[3:12]) || !strings.Contains(string(text), artefacts.Digest(secret)) {
		t.Errorf("the file must hold the hash alone:\n%s", text)
	}
	if info, _ := os.Stat(file); runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
		t.Errorf("the file has mode %v", info.Mode())
	}

	must(t, command.Revoke(key.ID, now))
	must(t, command.Revoke(key.ID, now.Add(day)))
	verify(secret, now.Add(-time.Minute), ErrRevokedKey)
	if list, _ := server.List(); len(list) != 1 || !list[0].Revoked.Equal(now) || server.Active(key.ID, now) {
		t.Errorf("after two revocations: %+v", list)
	}
	if err := command.Revoke("other", now); err != ErrUnknownKey {
		t.Errorf("revoking an unknown id: %v", err)
	}
}

// Each store opens the lock for itself, as another process would.
func TestNoUpdateIsLost(t *testing.T) {
	const writers = 12
	file := keysHolding(t, fileOf(entry("a"))).file
	server := KeysAt(file)
	var group sync.WaitGroup
	for range writers {
		group.Go(func() {
			key, _, err := KeysAt(file).Create("ci", Viewer, 0, now)
			if err == nil {
				err = server.Revoke(key.ID, now)
			}
			if err != nil || !server.Active("a", now) {
				t.Errorf("a write failed, or hid another key: %v", err)
			}
		})
	}
	group.Wait()
	if text, _ := os.ReadFile(file); strings.Count(string(text), `"revoked"`) != writers {
		t.Errorf("want %d revoked keys:\n%s", writers, text)
	}
}

func TestDamageClosesTheStoreAndIsKept(t *testing.T) {
	second := func(old, changed string) string {
		return fileOf(entry("a"), strings.Replace(entry("b"), old, changed, 1))
	}
	for text, want := range map[string]string{
		"":                            ":1: is not valid JSON",
		`{"format": 2, "keys": []}`:   "upgrade cortexbuild",
		`{"format": 1, "token": "x"}`: "not a key file",
		second("editor", "root"):      ":3: key 2: the role must be",
		second(`"editor"`, "null"):    ":3: key 2: the role must be",
		second("created", "revokd"):   `:3: key 2: unknown field "revokd"`,
		second(`256": "`, `256": "0`): ":3: key 2: sha256 must be",
		second("01T", "01 "):          ":3: key 2: times must",
		second(`"b"`, `"a"`):          ":3: key 2: an earlier key",
		second(`"b"`, `"b\n"`):        ":3: key 2: the id must be",
	} {
		keys := keysHolding(t, fileOf(entry("a")))
		_, err := keys.Verify("cc_a", now)
		must(t, err)
		must(t, os.WriteFile(keys.file, []byte(text), 0o600))
		_, verifyErr := keys.Verify("cc_a", now)
		_, _, createErr := keys.Create("ci", Viewer, 0, now)
		for _, err := range []error{verifyErr, createErr, keys.Revoke("a", now)} {
			if got := fmt.Sprint(err); !strings.HasPrefix(got, keys.file) || !strings.Contains(got, want) {
				t.Errorf("got %s, want %s", got, want)
			}
		}
		if after, _ := os.ReadFile(keys.file); string(after) != text || keys.Active("a", now) {
			t.Errorf("%s: the file was rewritten, or its key holds", want)
		}
	}
}

func TestLinkedKeyFile(t *testing.T) {
	real := keysHolding(t, fileOf(entry("a")))
	link := KeysAt(filepath.Join(t.TempDir(), "link"))
	if err := os.Symlink(real.file, link.file); err != nil {
		t.Skip(err)
	}
	must(t, link.Revoke("a", now))
	if _, err := real.Verify("cc_a", now); err != ErrRevokedKey {
		t.Errorf("through the file's own name: %v", err)
	}
	must(t, os.Remove(real.file))
	if _, err := link.List(); err == nil {
		t.Error("a dangling link reads as an empty store")
	}
}

func fullStore(t testing.TB, count int) *Keys {
	entries := make([]string, count)
	for i := range entries {
		entries[i] = entry(fmt.Sprint(i))
	}
	return keysHolding(t, fileOf(entries...))
}

func TestCreateRefuses(t *testing.T) {
	refused := func(keys *Keys, name string, role Role) {
		t.Helper()
		if _, _, err := keys.Create(name, role, 0, now); !errors.Is(err, ErrNotCreated) {
			t.Errorf("%q as %d: %v", name, role, err)
		}
	}
	empty := fullStore(t, 0)
	for _, name := range []string{" ", "a\nb", "\x1b[2J", "\xff", strings.Repeat("é", maxNameLength+1)} {
		refused(empty, name, Viewer)
	}
	_, _, err := empty.Create("José 👩\u200d💻", Viewer, 0, now)
	must(t, err)
	refused(empty, "ci", 0)
	refused(fullStore(t, maxKeys), "ci", Viewer)
}

func TestParseRoleAndExpiry(t *testing.T) {
	for text, want := range map[string]Role{"viewer": 10, " Editor ": 20, "ADMIN": 30, "": 0, "none": 0, "30": 0} {
		if got, err := ParseRole(text); got != want || (err != nil) != (want == 0) {
			t.Errorf("ParseRole(%q) = %v, %v", text, got, err)
		}
	}
	for text, want := range map[string]time.Duration{
		"30d": 720 * time.Hour, "90m": 90 * time.Minute, "1s": time.Second, "2w": 14 * day, "3650d": 3650 * day, "never": 0,
		"": 0, "30": 0, "0d": 0, "-1d": 0, "1M": 0, "3651d": 0, "999999999w": 0,
	} {
		if got, err := ParseExpiry(text); got != want || (err != nil) != (want == 0 && text != "never") {
			t.Errorf("ParseExpiry(%q) = %v, %v", text, got, err)
		}
	}
}

func TestExpiryNeverOverflows(t *testing.T) {
	must(t, quick.Check(func(count uint32, shift, unit uint8) bool {
		got, err := ParseExpiry(fmt.Sprintf("%d%c", count>>(shift%32), "smhdw"[unit%5]))
		return err != nil || 0 < got && got <= maxExpiryDays*day
	}, &quick.Config{Rand: rand.New(rand.NewSource(1)), MaxCount: 2000}))
}

func FuzzParseKeys(f *testing.F) {
	f.Add(fileOf(entry("a"), entry("b")))
	f.Add("\uFEFF" + strings.ReplaceAll(fileOf(entry("a")), "\n", "\r\n"))
	f.Fuzz(func(t *testing.T, text string) {
		stored, err := parseKeys("keys.json", []byte(text))
		if err != nil {
			return
		}
		written := artefacts.EncodeJSON(keyFile{1, stored})
		again, err := parseKeys("keys.json", written)
		if err != nil || !bytes.Equal(written, artefacts.EncodeJSON(keyFile{1, again})) {
			t.Errorf("%s does not read back: %v", written, err)
		}
	})
}

func BenchmarkVerify(b *testing.B) {
	for _, count := range []int{20, maxKeys} {
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			keys := fullStore(b, count)
			for b.Loop() {
				if _, err := keys.Verify("cc_1", now); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
