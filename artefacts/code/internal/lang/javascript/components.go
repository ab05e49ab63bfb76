package javascript

import (
	"path"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts/code/graph"
	"cortexbuild.local/cortexbuild/artefacts/code/internal/lang"
	"cortexbuild.local/cortexbuild/artefacts/internal/lazy"
)

// A component is a Vue, Svelte or Astro file, parted in two. Each part has blanks
// in place of the other, so that offsets and lines stay those of the file.
type component struct {
	script, markup string
	extension      string // that a file with its script would have
}

func isComponent(name string) bool { return lang.OneOf(path.Ext(name), ".vue", ".svelte", ".astro") }

var (
	frontMatter = lazy.Compile(`^\s*---[ \t]*\n((?s:.*?)\n)??---`)
	// element matches a comment, or a script or style with its attributes and text.
	element    = lazy.Compile(`(?is)<!--.*?(?:-->|$)|<(script|style)((?:\s(?:[^>"']|"[^"]*"|'[^']*')*?)?)(?:/>|>(.*?)(?:</(?:script|style)\s*>|$))`)
	scriptLang = lazy.Compile(`\blang\s*=\s*["']?(tsx?|jsx)\b`)
	scriptType = lazy.Compile(`\stype\s*=\s*["']?[\w/+-]*(?:json|template|importmap|html|plain)`)
	// markupCode matches a tag's name, a Vue directive's value, or the inside of braces.
	markupCode = lazy.Compile(`<([A-Za-z][\w-]*)|\s(?:v-|[:@#])[\w:.-]*="([^"]*)"|\{([^{}]*)|\s(?:use|in|out|transition|animate):(\w+)`)
	// markupName matches a string, a member or a name.
	markupName = lazy.Compile(`'[^'\n]*'|"[^"\n]*"|\.\.\.|\.?[\pL_$][\pL\w$]*\(?`)
)

func splitComponent(name, text string) component {
	script, markup := []byte(text), []byte(text)
	blank(script)
	c := component{extension: ".js"}
	keep := func(from, to int) {
		if copy(script[from:], text[from:to]); to < len(script) {
			script[to] = ';' // so that one script does not run into the next
		}
	}
	if path.Ext(name) == ".astro" {
		c.extension = ".ts"
		if m := frontMatter.FindStringSubmatchIndex(text); m != nil && m[2] >= 0 {
			keep(m[2], m[3])
			blank(markup[:m[1]])
		}
	}
	for _, m := range element().FindAllSubmatchIndex(markup, -1) {
		blank(markup[m[0]:m[1]])
		if m[6] < 0 || !strings.EqualFold(text[m[2]:m[3]], "script") || scriptType.MatchString(text[m[4]:m[5]]) {
			continue
		}
		keep(m[6], m[7])
		if language := scriptLang.FindStringSubmatch(text[m[4]:m[5]]); language != nil {
			c.extension = "." + language[1]
		}
	}
	c.script, c.markup = string(script), string(markup)
	return c
}

func blank(text []byte) {
	for i, c := range text {
		if c != '\n' {
			text[i] = ' '
		}
	}
}

// component makes a symbol of the file, which is its default export. What the scripts
// run outside their own symbols, and the names in the markup's code, are its uses.
func (p *parser) component(markup string) {
	name := strings.TrimSuffix(path.Base(p.file.Path), path.Ext(p.file.Path))
	d := &decl{name: name, kind: graph.Function}
	p.readMarkup(markup)
	p.adopt(d, 0, 0, mark{})
	p.definitions[0].body, p.definitions[0].end = 0, len(markup)
	p.export("default", d.ref())
}

// readMarkup notes the names in tags, directives and braces. They are only likely, as the markup has scopes of its own.
func (p *parser) readMarkup(markup string) {
	for _, m := range markupCode().FindAllStringSubmatchIndex(markup, -1) {
		if m[2] >= 0 {
			p.tag(markup[m[2]:m[3]], m[2])
			continue
		}
		from, to := max(m[4], m[6], m[8]), max(m[5], m[7], m[9])
		for _, at := range markupName.FindAllStringIndex(markup[from:to], -1) {
			name, called := strings.CutSuffix(markup[from+at[0]:from+at[1]], "(")
			if p.scope.lookup(key{name, values}) == nil {
				name = strings.TrimPrefix(name, "$") // a Svelte store
			}
			if called {
				p.guess(graph.Calls, p.named(p.names.Of(name)), from+at[0])
			} else if p.scope.lookup(key{name, values}) != nil {
				p.guess(graph.References, p.named(p.names.Of(name)), from+at[0])
			}
		}
	}
}

// tag notes the component that <UserCard> or <user-card> shows.
func (p *parser) tag(text string, at int) {
	if !lang.IsUpper(text[0]) && !strings.Contains(text, "-") { // HTML
		return
	}
	var name strings.Builder
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == '-' }) {
		name.WriteString(strings.ToUpper(word[:1]) + word[1:])
	}
	p.guess(graph.Calls, p.named(name.String()), at)
}
