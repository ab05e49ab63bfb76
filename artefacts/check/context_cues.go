package check

import (
	"slices"
	"strings"
)

// cues are words and phrases that change what a sentence claims. "_" stands for a path.
type cues []string

func cuesOf(list string) cues {
	var c cues
	for phrase := range strings.SplitSeq(list, ",") {
		c = append(c, " "+strings.TrimSpace(phrase)+" ")
	}
	return c
}

// in reports whether words, as plainWords gives them, hold one of the cues.
func (c cues) in(words string) bool {
	return slices.ContainsFunc(c, func(phrase string) bool { return strings.Contains(words, phrase) })
}

// A bare "never" is no cue: "never edit x" still says that x is there.
var (
	negatedBefore = cuesOf(`no _, not _, never _, not in _, not a _, not under _, no separate, no top-level, no root, without _, without a, nor _,
		there is no, there are no, there's no, has no, have no, instead of, rather than, avoid, old _, the old, former, legacy _, was _, was in, was at,
		not use, don't use, never use, not create, don't create, never create, not add, don't add, never add, not put, don't put, never put,
		renamed, moved from, migrated from, ported from, copied from, adapted from, extracted from, replaces, replaced, delete, remove, rm, bad, wrong, incorrect, ❌,
		check for, checks for, look for, looks for, check if, check whether, if _, if a _, if the _, upstream, their, user's, users', consumer's`)
	negatedAround = cuesOf(`removed, deleted, no longer, formerly, previously, used to be, used to live, retired, is gone, are gone, obsolete,
		not exist, doesn't exist, don't exist, not yet, planned, if present, when present, if it exists, if exists, if one exists, if they exist, when it exists,
		if any, if available, if missing, if absent, optional, optionally, gitignored, git-ignored, untracked, not committed, not tracked, not checked in,
		never commit, not commit, don't commit, never committed, at runtime, another repo, other repo, separate repo, separate repository, sibling repo,
		another repository, their repo, their project, target repo, target project, user's project, consumer repo`)
	making = cuesOf(`create, creates, creating, created, generate, generates, generating, write, writes, writing, written, save, saves, saved,
		output, outputs, emit, emits, produce, produces, scaffold, scaffolds, new, add a, add an, add _, named, called, rename, copy, copies, copied,
		mkdir, touch, store, stores, stored, persist, persists, persisted, becomes, installs, deploys, deployed, extract`)
	madeAfter    = cuesOf(`is created, are created, be created, gets created, is generated, are generated, be generated, is written, are written, _ new, _ create, _ created, _ generated, auto-generated`)
	illustrating = cuesOf(`e.g, eg, example, examples, for instance, such as, like _, something like, imagine, suppose, hypothetical, sample, good, ✅`)
	supposing    = cuesOf(`would, could, might, may, will, your`)
	pastTitles   = cuesOf(`removed, deleted, changelog, history, planned, future, roadmap, proposed`)
	sampleTitles = cuesOf(`example, examples, sample, template, output, outputs, naming, anti-patterns`)
)
