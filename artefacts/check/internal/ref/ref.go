// Package ref holds what all kinds of reference share. A kind's package extracts References from a Document,
// using its text alone. Each Reference can then be resolved against any snapshot, and explain why it fails today.
// It never decides how much that matters: package check does.
//
//	document.go  an instruction's text, in blocks and words
//	sentence.go  the sentence around a reference, its cues, and placeholders
//	shell.go     the commands in code spans and fences
package ref

import (
	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/check/internal/snapshot"
)

// A Reference is something that an instruction says is there.
type Reference struct {
	Rule    string
	Subject string // as written
	Offset  int    // where Subject starts in the document
	Mention string // what an earlier text holds if it made the same claim; "" for Subject
	Clues   []Clue
	Claim
}

// A Claim is what a reference says of a snapshot.
type Claim interface {
	Resolve(*snapshot.Snapshot) Match
	// Explain is asked of today's snapshot, unless Resolve gave Found or Unknown.
	Explain(*snapshot.Snapshot) Fault
}

// A State says how well a claim holds.
type State int

// The states, from worst to best.
const (
	Unknown State = iota // the files cannot tell
	Absent
	Loose // it holds if read generously, as the end of a longer path or another folder's task
	Found
)

// A Match is what a claim resolved to.
type Match struct {
	State State
	Path  string // the file or folder that it names, if it names one
	Base  string // the folder that the written path started from
}

// A Respeller is a Claim that can be rewritten for a file or folder that was renamed.
type Respeller interface {
	// Respell returns what to write in the subject's place, now that was.Path is at to; "" if no text would do.
	Respell(was Match, to string) string
}

// A Fault is the evidence that today's files give against a claim.
type Fault struct {
	Message     string
	Suggestion  string
	Replacement string // set only if one candidate clearly wins

	Places      []string         // where it would be; git may ignore them
	Unread      *artefacts.Error // a file that may hold it, and cannot be read
	Placeholder bool             // its name is one that people make up
	Made        bool             // an earlier command of its script may make it

	Declared bool // its syntax says that it must exist
	Unlisted bool // the complete list of such things lacks it
	InParent bool // it is set as code, and what would hold it exists or did
	Namesake bool // it is set as code, and a file elsewhere has or had its name
	Near     bool // something like it exists, or its first folder does or did
}

// A Clue is a change that may have broken a claim. History resolves a claim only where one of its clues is seen.
type Clue struct {
	Kind ClueKind
	Text string
}

// ClueKind says what a Clue's text is.
type ClueKind int

// The kinds of clue.
const (
	Deleted ClueKind = iota // the Stem or extension of a deleted file, or of a folder above one
	Edited                  // the last name or the extension of a file that changed
	InCode                  // a word that the source files hold less often
	InBuild                 // a word that a manifest or a task runner's file holds less often
)
