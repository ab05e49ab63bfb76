package graph

import (
	"crypto/sha256"
	"encoding/hex"
	"io"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"unicode/utf8"
)

// Parallel calls do for each item, on every core. A panic is passed on to the caller, who can recover from it.
func Parallel[T any](items []T, do func(T)) {
	var next atomic.Int64
	var wg sync.WaitGroup
	var fault atomic.Pointer[any]
	for range min(len(items), runtime.GOMAXPROCS(0)) {
		wg.Go(func() {
			defer func() {
				if cause := recover(); cause != nil {
					fault.Store(&cause)
				}
			}()
			for i := next.Add(1) - 1; i < int64(len(items)); i = next.Add(1) - 1 {
				do(items[i])
			}
		})
	}
	wg.Wait()
	if cause := fault.Load(); cause != nil {
		panic(*cause)
	}
}

// Keys hands out the keys of one file's symbols.
type Keys map[string]int

// Take returns key, numbered if the file already has it.
func (k Keys) Take(key string) string {
	if k[key]++; k[key] > 1 {
		return key + "~" + strconv.Itoa(k[key])
	}
	return key
}

// maxSignature bounds a signature, in bytes, as generated code has very long ones.
const maxSignature = 200

// OneLine returns source text as a signature. It is a copy, so it does not keep the file in memory.
func OneLine(text string) string {
	line := strings.Join(strings.Fields(text[:min(len(text), 8*maxSignature)]), " ")
	if len(line) <= maxSignature {
		return strings.Clone(line)
	}
	end := maxSignature
	for end > 0 && !utf8.RuneStart(line[end]) {
		end--
	}
	return line[:end] + "…"
}

// Digest returns a short digest of the parts, for a Shape or a Form.
func Digest(parts ...string) string {
	h := sha256.New()
	for _, part := range parts {
		io.WriteString(h, part)
		h.Write([]byte{0})
	}
	return hex.EncodeToString(h.Sum(nil)[:6])
}
