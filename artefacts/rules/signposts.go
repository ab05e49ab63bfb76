package rules

import (
	"slices"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts/instructions"
	"cortexbuild.local/cortexbuild/artefacts/internal/lazy"
	"cortexbuild.local/cortexbuild/artefacts/internal/markdown"
)

// A signpost is the opening of a host's file that sends the host to another's, or says whose file it is.
// In any other file it would be untrue, so it is never shared.

// maxSignpostParagraph is in bytes. A longer paragraph has something of its own to say.
const maxSignpostParagraph = 500

var (
	// sendsOn is a word that makes a pointer of a file's name.
	sendsOn = lazy.Compile(`(?i)\b(read|see|follow|refer|open|load|consult|obey|use|lives?|moved|(is|are|found|defined|maintained|kept) in|source of truth)\b`)
	// refersBack opens a paragraph that goes on about the file just named.
	refersBack = lazy.Compile(`^\W*(It|That (file|document)|This file|Everything there)\b`)
	// introducesContents ends a paragraph whose list describes that file.
	introducesContents = lazy.Compile(`(?i)\b(covers|contains|includes|including|for):$`)
	// saysWhose is the title and the sentence that hosts write when they start a file.
	saysWhose = lazy.Compile(`^(# (CLAUDE|GEMINI)\.md|This file provides guidance to (Claude Code|Gemini)[^\n]* in this repository\.)$`)
	// alwaysName is an always-on file's name in running text, with no folder before it.
	alwaysName = lazy.Compile("(?:^|[\\s`*\\[(])(?:\\.{0,2}/)?(AGENTS\\.md|CLAUDE\\.md|GEMINI\\.md|\\.cursorrules|\\.github/copilot-instructions\\.md)")
)

// isSignpost reports whether a source is nothing else.
func (p *plan) isSignpost(s *Source) bool {
	head, rest := p.cutSignpost(s)
	return head != "" && rest == ""
}

// pointsInWords reports whether a signpost asks the agent to open a file, where others have the host import it or only name the host.
func (p *plan) pointsInWords(s *Source) bool {
	return len(p.pointsTo(s, s.Body)) > 0 && len(s.imports()) == 0
}

// cutSignpost parts the signpost, if there is one, from the rest of an imported source that is not yet shared.
func (p *plan) cutSignpost(s *Source) (signpost, rest string) {
	if len(s.from) == 0 || len(s.Hosts) == 0 {
		return "", s.Body
	}
	texts := paragraphTexts(s.Body)
	end := 0
	for i, text := range texts {
		goesOn := end > 0 && end == i && (refersBack.MatchString(text) || introducesContents.MatchString(texts[i-1]))
		namesOwner := saysWhose.MatchString(text) && !slices.Contains(s.from, agentsFile)
		if len(text) <= maxSignpostParagraph && (goesOn || namesOwner || len(p.pointsTo(s, text)) > 0) {
			end = i + 1
		} else if !isHeading(text) && !onlyComments(text) { // those go with what follows them
			break
		}
	}
	return strings.Join(texts[:end], "\n\n"), strings.Join(texts[end:], "\n\n")
}

func onlyComments(text string) bool {
	return !slices.ContainsFunc(markdown.Blocks(text), func(b markdown.Block) bool { return b.Kind != markdown.Comment })
}

// pointsTo returns the other hosts' files that a text of a source sends its reader to. A list of several things is no pointer.
func (p *plan) pointsTo(s *Source, text string) []string {
	var names []string
	for _, paragraph := range paragraphTexts(text) {
		items := slices.DeleteFunc(markdown.Blocks(paragraph), func(b markdown.Block) bool { return b.Kind != markdown.Item && b.Kind != markdown.Row })
		if len(items) > 1 {
			continue
		}
		inWords := sendsOn.MatchString(paragraph)
		for _, ref := range markdown.Refs(paragraph) {
			alone := len(strings.Fields(paragraph)) == 1
			if t, found := p.follow(ref, s.base(), baseOf(agentsFile)); found && (inWords || alone || ref.Kind == markdown.Import) {
				names = append(names, t.file())
			}
		}
		for _, m := range alwaysName.FindAllStringSubmatch(paragraph, -1) {
			if inWords {
				names = append(names, m[1])
			}
		}
	}
	return slices.DeleteFunc(union(names), func(name string) bool {
		host, _ := instructions.Rendered(name)
		there := p.origins[name] || p.repo.Exists(name)
		pointsBack := slices.Contains(s.from, agentsFile) && p.defersToAgents(name)
		return host == "" || !there || len(s.filesOf(host)) > 0 || pointsBack
	})
}

// defersToAgents reports whether a host file names AGENTS.md. If each names the other, AGENTS.md is the one that has the text.
func (p *plan) defersToAgents(name string) bool {
	return slices.ContainsFunc(p.sources.Rules, func(s *Source) bool { return slices.Contains(s.from, name) && strings.Contains(s.Body, agentsFile) })
}
