package check

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"cortexbuild.local/cortexbuild/artefacts/internal/lazy"
	"cortexbuild.local/cortexbuild/artefacts/internal/markdown"
)

// A mention is a word of the text that may be a path.
type mention struct {
	text   string
	offset int
	bare   bool // in running prose, not set apart as code
	loose  bool // one word of a longer piece of code, or a lone name in prose
}

// mentions returns a block's code spans, and the words between its references that hold a slash or a dot.
func (d *document) mentions(b markdown.Block) []mention {
	if b.IsCode() || b.Kind == markdown.Comment {
		return nil
	}
	var found []mention
	at := b.Lines[0].Start
	for _, ref := range b.Refs(d.text) {
		found = append(found, proseWords(d.text[:ref.Start], at)...)
		if at = ref.End; ref.Kind == markdown.Code {
			found = append(found, d.withoutAt(mention{text: ref.Text, offset: ref.Start}))
		}
	}
	last := b.Lines[len(b.Lines)-1]
	found = append(found, proseWords(d.text[:last.Start+len(last.Text)], at)...)
	// A list of files may set their names in bold instead of as code.
	if len(found) > 0 && b.Kind == markdown.Item && hasKind(found[0].text) && !capitalised(found[0].text) && strings.HasPrefix(d.text[b.Lines[0].Start:], "**"+found[0].text+"**") {
		found[0].bare = false
	}
	// Prose needs no marks for a name that follows a file of its kind: README.md, INSTALL.md.
	for i := 1; i < len(found); i++ {
		prior, m := found[i-1], &found[i]
		anyProjects := prior.text == "AGENTS.md" || prior.text == "CLAUDE.md" // a list of what agents read
		if m.bare && !anyProjects && hasKind(m.text) && path.Ext(m.text) == path.Ext(prior.text) && strings.HasSuffix(d.text[:m.offset], prior.text+", ") && d.tree.Has(path.Join(d.home, prior.text)) {
			m.bare = false
		}
	}
	// A link's label may be shortened at will; its target is what is checked. An attribute's /x.png is a web site's.
	return slices.DeleteFunc(found, func(m mention) bool {
		return strings.HasPrefix(strings.TrimLeft(d.text[m.offset+len(m.text):], "`*"), "](") ||
			strings.HasSuffix(d.text[:m.offset], `="`) && strings.HasPrefix(m.text, "/")
	})
}

var (
	codeWord    = lazy.Compile("[^\\s`|(),;=\"'“”—]+")
	codeComment = lazy.Compile(`(^|\s)(//|#|--|/?\*)\s`)
)

// looseWords returns the words of a block's code that hold a slash or name a file: anywhere in a
// command or in plain text, but only in the comments of a program, whose strings are its own affair.
func (d *document) looseWords(b markdown.Block) []mention {
	var found []mention
	add := func(text string, start int) {
		for _, at := range codeWord.FindAllStringIndex(text, -1) {
			if word := strings.TrimRight(text[at[0]:at[1]], ".:"); strings.Contains(word, "/") || hasKind(word) {
				found = append(found, mention{text: word, offset: start + at[0], loose: true})
			}
		}
	}
	for _, ref := range b.Refs(d.text) {
		if ref.Kind == markdown.Code && strings.Contains(ref.Text, " ") {
			add(ref.Text, ref.Start)
		}
	}
	// The entries of a nested listing start from the lines above them.
	if !b.IsCode() || slices.ContainsFunc(parseListing(b), func(e entry) bool { return e.parent >= 0 && !e.label && !e.bare }) {
		return found
	}
	program := b.Language != "" && !plainLanguages[b.Language] && !shellLanguages[b.Language]
	for _, line := range b.Lines {
		if strings.Contains(line.Text, "[ -") {
			continue // it tests for a file
		} else if !program {
			add(line.Text, line.Start)
		} else if at := codeComment.FindStringIndex(line.Text); at != nil {
			add(line.Text[at[1]:], line.Start+at[1])
		}
	}
	return found
}

// withoutAt takes the sign off a quoted @docs/x.md. Unlike a package's scope, its folder is here.
func (d *document) withoutAt(m mention) mention {
	if name, ok := strings.CutPrefix(m.text, "@"); ok && path.Ext(name) == ".md" && strings.Contains(name, "/") && d.tree.HasDir(path.Dir(name)) {
		return mention{text: name, offset: m.offset + 1}
	}
	return m
}

var proseWord = lazy.Compile("<!--(?s:.*?)(?:-->|$)|[^\\s`|(),;\"“”—]+")

func proseWords(text string, from int) []mention {
	var found []mention
	if from >= len(text) || !strings.ContainsAny(text[from:], "/.") {
		return nil
	}
	for _, at := range proseWord.FindAllStringIndex(text[from:], -1) {
		field := text[from+at[0] : from+at[1]]
		word := strings.TrimLeft(field, "*'")
		offset := from + at[0] + len(field) - len(word)
		if word = strings.TrimRight(word, "*'.:!?"); strings.ContainsAny(word, "/.") {
			found = append(found, mention{text: word, offset: offset, bare: true})
		}
	}
	return found
}

// location is what may follow a file's name: a line, a symbol, a test's id or a fragment.
var location = lazy.Compile(`(\.\w+)(::?[\w.:,()\[\]–-]+|#[\w-]+)$`)

const maxPath = 300

// pathOf returns the path that text spells, if it could be one inside a repository.
func pathOf(text string) (string, bool) {
	if len(text) > maxPath {
		return "", false
	}
	if at := location.FindStringSubmatchIndex(text); at != nil {
		text = text[:at[3]]
	}
	foreign := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("/._-+@*[](){},", r)
	}
	ok := strings.ContainsFunc(text, unicode.IsLetter) && !strings.ContainsFunc(text, foreign) &&
		!strings.ContainsAny(text[:1], "@-+") && !strings.Contains(text, "//") && !strings.Contains(text, "...")
	return text, ok
}

func setOf(words string) map[string]bool {
	set := make(map[string]bool, strings.Count(words, " ")+1)
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}

var (
	// Files of these kinds are written by people. One of the data kinds may as well appear at run time.
	sourceKinds = setOf(`.go .py .pyi .ts .tsx .mts .cts .js .jsx .mjs .cjs .rs .rb .php .java .kt .kts .scala .cs .fs .swift .c .h .cc .cpp .hpp .mm
		.ex .exs .erl .hs .ml .lua .dart .zig .vue .svelte .astro .sh .bash .ps1 .sql .proto .graphql .graphqls .gql .tf .css .scss .md .mdx .mdc .rst .csproj .sln .gradle`)
	dataKinds = setOf(`.json .jsonc .jsonl .yml .yaml .toml .xml .ini .cfg .conf .txt .html .csv .lock .mod .mk .nix .bat .png .svg .jpg .gif .pdf
		.ipynb .tmpl .j2 .erb .properties .props .prisma .example .snap`)
	// In these languages a file is not named in capitals after its type.
	lowerCaseKinds = setOf(`.go .py .rs .rb .ex`)
	outputKinds    = setOf(`.json .jsonl .txt .csv .html .xml .png .svg .gif .pdf`)
	// A word that starts with one of these is a path even without an extension, unlike tools/list.
	codeFolders = setOf(`src lib pkg internal cmd packages apps crates libs script scripts tests .github`)
	// A path that ends in one of these names a package, whatever its folder is called.
	manifests = setOf(`package.json Cargo.toml pyproject.toml go.mod`)
	// These come and go with builds, tools and users, whether or not git ignores them.
	transient = setOf(`node_modules dist build target out vendor tmp temp coverage .git .venv venv __pycache__ .next .cache obj .env worktrees
		settings.local.json CLAUDE.local.md AGENTS.override.md`)
	standIns = setOf(`foo bar baz qux xxx xx yyy xyz abc my your yyyy nnn nnnn something whatever placeholder some specific particular`)
	// These stand in only as a whole name: name.go does, name_parser.go does not.
	standInNames = setOf(`x y z a b n name file filename path dir folder example module feature component thing`)
	ownName      = lazy.Compile(`^(my|your|new)(app|command|cmd|component|feature|file|module|package|pkg|plugin|project|provider|script|service|test|tool)`)
	apiVersion   = lazy.Compile(`^v\d+(/|$|alpha|beta)`)
	rpcMethod    = lazy.Compile(`^\w+/(call|cancel|complete|create|get|list|read|result|send|set|subscribe|update)$`)
	hostFile     = lazy.Compile(`^\.\w+/(agents|commands|hooks|rules|skills)/`)
	goPackage    = lazy.Compile(`\bgo (build|run|test|vet) `)
	typeName     = lazy.Compile(`^([A-Z][a-z0-9]+){2,}$`)
	// A path with a placeholder for a folder, or of the machine, shows that its sentence is about a running system.
	runTimePath = lazy.Compile(`[{<]\w+[}>]/| /(bin|etc|home|mnt|opt|usr|var)/`)
	nameParts   = lazy.Compile(`[A-Z]?[a-z]+|[A-Z]+`)
)

func capitalised(name string) bool { return 'A' <= name[0] && name[0] <= 'Z' }

func hasKind(name string) bool {
	ext := path.Ext(name)
	return (sourceKinds[ext] || dataKinds[ext]) && path.Base(name) != ext
}

// inToolFolder reports whether a path lies where some tool keeps its state and its user's settings.
func inToolFolder(full string) bool {
	return strings.HasPrefix(full, ".") && !strings.HasPrefix(full, ".github/") && strings.Contains(full, "/")
}

// stem returns a file's name up to its first extension, in lower case.
func stem(name string) string {
	base := path.Base(name)
	if dot := strings.IndexByte(base[1:], '.'); dot >= 0 {
		base = base[:dot+1]
	}
	return strings.ToLower(base)
}

// standsIn reports whether the missing part of a path is a name to be filled in, or only the start of one.
func standsIn(missing string) bool {
	if strings.Contains(missing, "path/to") || strings.Contains(missing, "path_to") || strings.ContainsAny(missing, "[{<$") || strings.HasSuffix(missing, "_") || strings.HasSuffix(missing, "-") {
		return true
	}
	for segment := range strings.SplitSeq(missing, "/") {
		parts := nameParts.FindAllString(strings.TrimSuffix(segment, path.Ext(segment)), -1)
		if segment != "" && standInNames[stem(segment)] || len(parts) > 1 && strings.EqualFold(parts[len(parts)-1], "name") ||
			len(parts) > 1 && (parts[0] == "example" || strings.EqualFold(parts[0], "new") || parts[len(parts)-1] == "Here") || ownName.MatchString(segment) || strings.HasSuffix(segment, "_DIR") ||
			slices.ContainsFunc(parts, func(p string) bool { return standIns[strings.ToLower(p)] || p == "X" || p == "N" }) {
			return true
		}
	}
	return false
}
