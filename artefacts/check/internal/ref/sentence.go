package ref

import (
	"strings"

	"cortexbuild.local/cortexbuild/artefacts/internal/lazy"
	"cortexbuild.local/cortexbuild/artefacts/internal/markdown"
)

// A Cue is a way in which a sentence says that what it names need not be there.
type Cue int

// The cues, from the weakest.
const (
	NoCue    Cue = iota
	Deferred     // it is to be made, or is optional
	Disowned     // it is gone, forbidden, elsewhere, or an example
)

// cues is the one list of such words. § stands for the reference.
var cues = [...]lazy.Regexp{
	Deferred: lazy.Compile(`(?i)\b(creat(e|es|ed|ing)|generate[sd]|writes|written|save[sd]?|outputs?|new|planned|will|would|if|optional(ly)?)\b|` +
		`\b(add|write|write to)[\s*]+§|作成|生成|创建|新建|如果`),
	Disowned: lazy.Compile(`(?i)\b(removed|deleted|renamed|moved|replace[sd]|deprecated|legacy|old|older|former(ly)?|previous(ly)?|no longer|was|were|` +
		`instead of|there is no|(never|not|don't) (add|commit|run|use|exist)|upstream|their|e\.g|examples?|such as|like|etc|bad|wrong)\b|` +
		`\b(no|not|never)[\s*]+§|^[\s*]*no\s|§ repo|❌|削除|廃止|例|删除`),
}

// maxReach bounds a sentence on each side of its reference, which keeps a very long line linear.
const maxReach = 300

var (
	sentenceEnd = lazy.Compile(`[.!?][*_)"]*\s+[^a-z\s]|[。！？]`)
	// notWords are the parts of a sentence that are names, and so hold no cue.
	notWords = lazy.Compile("`[^`§]*`|<!--.*?-->|[\\w.-]*[/_][\\w./-]*|\\w+(-\\w+)+")
)

// Sentence returns the sentence around a reference, as the text before it and after it.
// In a table that is its row, and in code its line.
func (d *Document) Sentence(r Reference) (before, after string) {
	b, inBlock := d.blockAt(r.Offset)
	if !inBlock {
		return "", ""
	}
	end := min(r.Offset+len(r.Subject), b.End)
	before, after = d.Text[max(b.Start, r.Offset-maxReach):r.Offset], d.Text[end:min(b.End, end+maxReach)]
	if b.IsCode() {
		after, _, _ = strings.Cut(after, "\n")
		return before[strings.LastIndexByte(before, '\n')+1:], after
	}
	if at := firstEnd(after); at >= 0 {
		after = after[:at]
	}
	return strings.TrimSuffix(lastSentence(before+"§"), "§"), after
}

// firstEnd returns where the first sentence of a text ends, or -1.
func firstEnd(text string) int {
	for _, at := range sentenceEnd.FindAllStringIndex(text, -1) {
		if !strings.HasSuffix(text[:at[0]], "e.g") && !strings.HasSuffix(text[:at[0]], "i.e") {
			return at[0]
		}
	}
	return -1
}

func lastSentence(text string) string {
	for at := firstEnd(text); at >= 0; at = firstEnd(text) {
		text = strings.TrimLeft(text[at:], ".!?。！？")
	}
	return text
}

// CueOf returns the strongest cue in a reference's sentence.
// A sentence that ends in a colon goes on in the list or the fence below it.
func (d *Document) CueOf(r Reference) Cue {
	before, after := d.Sentence(r)
	b, inBlock := d.blockAt(r.Offset)
	switch {
	case !inBlock:
		return NoCue
	case b.IsCode():
		// What follows a command or an entry says what it does, in words that would pass for cues.
		before, after = d.commentAbove(b, r.Offset), noteCue.FindString(after)
	case strings.Count(before, "`")%2 == 1:
		before = before[:strings.LastIndexByte(before, '`')]
		_, after, _ = strings.Cut(after, "`")
	}
	if b.Kind == markdown.Item || b.Kind == markdown.Row {
		if strings.Trim(before, "*|[ ") == "" {
			after = noteCue.FindString(after)
		}
	}
	words := notWords.ReplaceAllString(d.leadIn(b)+" "+before+"§"+after, " _ ")
	cue := Disowned
	for cue > NoCue && !cues[cue].MatchString(words) {
		cue--
	}
	return cue
}

// SaidIn reports whether another text has a reference's sentence, and what leads in to it, however they are wrapped.
func (d *Document) SaidIn(text string, r Reference) bool {
	flat := func(s string) string { return strings.Join(strings.Fields(s), " ") }
	before, after := d.Sentence(r)
	b, inBlock := d.blockAt(r.Offset)
	text = flat(text)
	return strings.Contains(text, flat(before+r.Subject+after)) && (!inBlock || strings.Contains(text, flat(d.leadIn(b))))
}

// noteCue finds the cues that count in the description of a command or a file.
var noteCue = lazy.Compile(`(?i)❌|\b(was|were) \w+|\b(if|planned|optional|deprecated|removed|no longer|created|generated)\b`)

func (d *Document) leadIn(b Block) string {
	if b.lead < 0 {
		return ""
	}
	lead := d.Blocks[b.lead]
	text := strings.TrimRight(d.Text[max(lead.Start, lead.End-maxReach):lead.End], "* ")
	titlesFence := lead.Kind == markdown.Heading && b.IsCode()
	if strings.HasSuffix(text, ":") || strings.HasSuffix(text, "：") || titlesFence {
		return lastSentence(text)
	}
	return ""
}

// refusal finds the cues that count in a comment above some commands.
var refusal = lazy.Compile(`(?i)❌|\b(bad|wrong|if|examples?|(never|not) (run|use))\b`)

// commentAbove returns the cue in the comment that heads the lines of code around offset, up to a blank one.
func (d *Document) commentAbove(b Block, offset int) string {
	above := d.Text[max(b.Start, offset-maxReach):offset]
	above = above[max(0, strings.LastIndex(above, "\n\n")):]
	comment, _, _ := strings.Cut(above[max(0, strings.LastIndex(above, "\n#")):]+"\n", "\n\n")
	if comment, _, _ = strings.Cut(strings.TrimSpace(comment), "\n"); strings.HasPrefix(comment, "#") {
		return refusal.FindString(comment) + " "
	}
	return ""
}

// placeholder matches the names that people make up.
var placeholder = lazy.Compile(`[<>{}$*\[…]|\.\.\.|[_-]x?$|path[/_]to|NN|YYYY|_DIR\b|[a-z]Name\b|(^|[/_-])v?[XN]($|[/_.-])|(^|[/.:])(My|Your|New|Foo|Example)[A-Z]|` +
	`(?i:(^|[/_.:@-])(foo|bar|baz|xxx+|yyy|xyz|my|your|some|something|specific)($|[/_.:-])|[a-z][_-]name\b|` +
	`(^|/)(new|feature)/|(^|/)(my|your|new|example)[_-]?(app|command|component|feature|file|module|package|plugin|project|script|service|test|tool)|` +
	`(^|/|test_)([a-z]|new|name|file|filename|path|dir|folder|example|module|feature|component|script)($|\.))`)

// IsPlaceholder reports whether a name looks made up, to be filled in by the reader.
func IsPlaceholder(name string) bool { return placeholder.MatchString(name) }
