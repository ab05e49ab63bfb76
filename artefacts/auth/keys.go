package auth

import (
	"crypto/rand"
	"crypto/subtle"
	"encoding/base64"
	"encoding/hex"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/internal/lazy"
)

// KeyPrefix begins every API key.
const KeyPrefix = "cc_"

const (
	secretBytes   = 32
	idBytes       = 6
	maxNameLength = 100  // in characters; it fits a listing and a log line
	maxKeys       = 2000 // in one file, which every request reads; revoked and expired keys count
	maxExpiryDays = 3650 // whoever wants longer means "never"
	day           = 24 * time.Hour
)

// Why a key is refused. Any other error from Verify means that the store cannot be read.
var (
	ErrUnknownKey = errors.New("the API key is not known")
	ErrExpiredKey = errors.New("the API key has expired")
	ErrRevokedKey = errors.New("the API key was revoked")
)

// ErrNotCreated marks an error from Create that lies in what was asked for, and not in the store.
var ErrNotCreated = errors.New("cannot create the key")

// A Key describes an API key. It holds neither the secret nor its hash, so it is safe to print.
type Key struct {
	ID      string    `json:"id"`
	Name    string    `json:"name"`
	Role    Role      `json:"role"`
	Created time.Time `json:"created"`
	Expires time.Time `json:"expires,omitzero"` // zero for never
	Revoked time.Time `json:"revoked,omitzero"`
}

// A NewKey is the one answer that shows a secret.
type NewKey struct {
	Key
	Secret string `json:"key"`
}

// Check returns ErrRevokedKey, ErrExpiredKey, or nil if the key holds.
func (k Key) Check(now time.Time) error {
	switch {
	case !k.Revoked.IsZero(): // whatever the time, since replicas' clocks differ
		return ErrRevokedKey
	case !k.Expires.IsZero() && !now.Before(k.Expires):
		return ErrExpiredKey
	}
	return nil
}

// Verify returns the key that secret belongs to, if it holds. It sees every change made before the call.
func (k *Keys) Verify(secret string, now time.Time) (Key, error) {
	stored, err := k.load()
	if err != nil {
		return Key{}, err
	}
	// Every hash is compared in full, so that the time taken says nothing of any of them.
	offered, found := []byte(artefacts.Digest(secret)), -1
	for i := range stored {
		found = subtle.ConstantTimeSelect(subtle.ConstantTimeCompare(offered, []byte(stored[i].SHA256)), i, found)
	}
	if found < 0 {
		return Key{}, ErrUnknownKey
	}
	if err := stored[found].Check(now); err != nil {
		return Key{}, err
	}
	return stored[found].Key, nil
}

// Active reports whether the key with this id holds. No key of an unreadable store does.
func (k *Keys) Active(id string, now time.Time) bool {
	stored, _ := k.load()
	i := indexOf(stored, id)
	return i >= 0 && stored[i].Check(now) == nil
}

// List returns every key, oldest first, with those that have expired or were revoked.
func (k *Keys) List() ([]Key, error) {
	stored, err := k.load()
	keys := make([]Key, len(stored))
	for i, s := range stored {
		keys[i] = s.Key
	}
	return keys, err
}

// Create stores a new key and returns its secret, which cannot be had again. With expires 0 it never expires.
func (k *Keys) Create(name string, role Role, expires time.Duration, now time.Time) (Key, string, error) {
	key := Key{ID: hex.EncodeToString(random(idBytes)), Name: strings.TrimSpace(name), Role: role, Created: stamp(now)}
	if expires != 0 {
		key.Expires = key.Created.Add(expires)
	}
	if err := key.validate(); err != nil {
		return Key{}, "", fmt.Errorf("%w: %w", ErrNotCreated, err)
	}
	secret := KeyPrefix + base64.RawURLEncoding.EncodeToString(random(secretBytes))
	err := k.update(func(stored []storedKey) ([]storedKey, error) {
		if len(stored) >= maxKeys {
			return nil, fmt.Errorf("%w: the key file is at its limit of %d keys; delete revoked and expired ones from it", ErrNotCreated, maxKeys)
		}
		return append(stored, storedKey{key, artefacts.Digest(secret)}), nil
	})
	if err != nil {
		return Key{}, "", err
	}
	return key, secret, nil
}

// Revoke ends a key for good, or returns ErrUnknownKey. Revoking it again changes nothing.
func (k *Keys) Revoke(id string, now time.Time) error {
	return k.update(func(stored []storedKey) ([]storedKey, error) {
		i := indexOf(stored, id)
		if i < 0 {
			return nil, ErrUnknownKey
		}
		if stored[i].Revoked.IsZero() {
			stored[i].Revoked = stamp(now)
		}
		return stored, nil
	})
}

var (
	expiryPattern = lazy.Compile(`^([1-9]\d{0,8})([smhdw])$`)
	expiryUnits   = map[string]time.Duration{"s": time.Second, "m": time.Minute, "h": time.Hour, "d": day, "w": 7 * day}
)

// ParseExpiry reads a lifetime such as "30d". It returns 0 for "never".
func ParseExpiry(text string) (time.Duration, error) {
	if text == "never" {
		return 0, nil
	}
	if m := expiryPattern.FindStringSubmatch(text); m != nil {
		count, _ := strconv.Atoi(m[1]) // the pattern admits only what fits
		if unit := expiryUnits[m[2]]; time.Duration(count) <= maxExpiryDays*day/unit {
			return time.Duration(count) * unit, nil
		}
	}
	return 0, fmt.Errorf("the expiry must be never, or from 1s to %dd: a whole number and s, m (minutes), h, d or w, such as 30d", maxExpiryDays)
}

var idPattern = lazy.Compile(`^[\w-]{1,64}$`)

// validate keeps out what would be unsafe in a terminal, a log or a URL.
func (k Key) validate() error {
	unprintable := func(c rune) bool {
		// Joiners are part of Persian words and of emoji.
		return !unicode.IsGraphic(c) && !unicode.Is(unicode.Join_Control, c) || c == utf8.RuneError
	}
	switch length := utf8.RuneCountInString(k.Name); {
	case !idPattern.MatchString(k.ID):
		return errors.New("the id must be 1 to 64 letters, digits, - or _")
	case length == 0 || length > maxNameLength || strings.ContainsFunc(k.Name, unprintable):
		return fmt.Errorf("the name must be 1 to %d printable characters", maxNameLength)
	case roleNames[k.Role] == "":
		return errRole
	}
	return nil
}

func indexOf(stored []storedKey, id string) int {
	return slices.IndexFunc(stored, func(s storedKey) bool { return s.ID == id })
}

func stamp(now time.Time) time.Time { return now.UTC().Truncate(time.Second) }

func random(n int) []byte {
	b := make([]byte, n)
	rand.Read(b) // never fails
	return b
}
