package check

import (
	"slices"
	"strings"
	"sync"
)

// cues are words and phrases that change what a sentence claims. "*" stands
// for the reference itself, and "_" for any other path or code.
type cues func() []string

// cuesOf splits a list at its commas on first use, so that a server's start does not pay for it.
func cuesOf(list string) cues {
	return sync.OnceValue(func() (phrases []string) {
		for phrase := range strings.SplitSeq(list, ",") {
			phrases = append(phrases, " "+strings.TrimSpace(phrase)+" ")
		}
		return phrases
	})
}

// in reports whether words, as plainWords gives them, hold one of the cues.
func (c cues) in(words string) bool {
	return slices.ContainsFunc(c(), func(phrase string) bool { return strings.Contains(words, phrase) })
}

// A bare "never" is no cue: "never edit x" still says that x is there.
var (
	negating = cuesOf(`no *, not *, never *, not in *, not a *, not under *, without *, without a *, nor *, instead of *, instead of the *,
		rather than *, avoid *, old *, previous *, legacy *, was *, was in *, was at *, not use *, don't use *, never use *, renamed *,
		replaces *, replaces the *, replaced *, delete *, remove *, rm *, bad *, wrong *, incorrect *, ❌ *, deleted *, removed *,
		* forbidden, * removed, * deleted, * optional, optional *, instead *, check for *, check for a *, checks for *, look for *, looks for *,
		check if *, check whether *, if *, if a *, if the *, still contains *, * was, * were, * had, * used to`)
	// These count only before the reference: "x has no tests" says that x is there.
	denying = cuesOf(`no separate, no top-level, no root, there is no, there are no, there's no, has no, have no, the old, replaces, former, historical,
		not add, don't add, never add, not put, don't put, never put, not create, don't create, never create, recreate, reintroduce, not import, never import,
		renamed from, moved from, merged from, split from, migrated from, ported from, copied from, adapted from, extracted from, the deleted, the removed,
		deleted including, removed including`)
	absent = cuesOf(`was removed, were removed, been removed, is removed, was deleted, were deleted, been deleted, was renamed, been renamed, was moved, has moved, been moved,
		was replaced, been replaced, no longer, formerly, previously, used to be, used to live, retired, is gone, are gone, obsolete,
		not exist, doesn't exist, don't exist, not yet, planned, future work, and rejected, if present, when present, if it exists, if exists, if one exists, if they exist, when it exists,
		if any, if available, any available, where available, when available, if missing, if absent, is optional, optionally, gitignored, git-ignored, untracked, not committed, not tracked, not checked in,
		never commit, not commit, don't commit, never committed, than committing, at runtime, at run time, locally installed, all deleted, all removed`)
	elsewhere = cuesOf(`another repo, other repo, that repo, separate repo, separate repository, sibling repo, another repository, _ repo, _ repository, ported to,
		their repo, their project, target repo, target project, user's project, user's repo, consumer repo, upstream repo, target app, target app's, consuming, upstream's, upstream _, their _`)
	abroad     = cuesOf(`sibling, upstream, downstream, related repos, related repositories, other repos, private repo, private repository, outside this`)
	authoring  = cuesOf(`create, creating, write, writing, new, add, adding, named, called, rename, copy, extract`)
	defining   = cuesOf(`implement, implementing, define, defining, introduce, expose`)
	into       = cuesOf(`in *, in the *, under *, inside *, from *, to *, to the *, into *, with *, using *, following *`)
	maker      = cuesOf(`by *, by the *`)
	consulting = cuesOf(`see *, read *, open *, run *, via *, by *, by the *, edit *, update *, consult *, refer to *, defined in *, lives in *, live in *`)
	producing  = cuesOf(`creates, created, generate, generates, generating, writes, written, write to, write it, save, saves, saved, output, outputs, emit, emits,
		produce, produces, scaffold, scaffolds, copies, copied, mkdir, touch, stored, persist, persists, persisted, becomes, installs, deploys, deployed, unpacked`)
	made         = cuesOf(`is created, are created, be created, gets created, is generated, are generated, be generated, is written, are written, * new, * create, * created, * generated, auto-generated, managed *, belongs in *`)
	illustrating = cuesOf(`e.g, eg, example, examples, for instance, such as, like _, something like, imagine, suppose, hypothetical, sample, good, ✅, naming, typically`)
	probing      = cuesOf(`skip, already, check if, check whether, check for, if all, if any, if these`)
	supposing    = cuesOf(`would, could, might, may, will, your, generated, avoid`)
	placing      = cuesOf(`go in *, goes in *, go under *, goes under *, belongs at *`)
	recounting   = cuesOf(`updated, added, fixed, changed, moved, introduced, used to, had`)
	fading       = cuesOf(`deprecated, legacy, empty, downloaded, or wherever`)
	hedging      = cuesOf(`was, were, had, removed, deleted, split, moved, renamed, replaced, old, former, if, unless, optional, e.g, example, examples`)
	picking      = cuesOf(`specific, single, individual, particular, one file, one test`)
	linking      = cuesOf(`link text, alt text, relative links, relative link, relative paths, link format, link syntax, links as, references as, embed it`)
	spellings    = cuesOf(`kebab-case, snake_case, camelcase, pascalcase`)
	logTitles    = cuesOf(`changelog, change log, recent changes, release notes`)
	someRepo     = cuesOf(`repo, repo's, repository, repository's, checkout, template's`)
	thisRepo     = cuesOf(`this repo, this repo's, this repository, this repository's, the repo's, the repository's, the repo, the repository, repo root, repository root, our repo, our repository`)
	pastTitles   = cuesOf(`removed, deleted, changelog, history`)
	futureTitles = cuesOf(`planned, future, roadmap, proposed`)
	sampleTitles = cuesOf(`example, examples, sample, template, output, outputs, expected, naming, anti-patterns`)
)
