package check

import (
	"path"
	"slices"
	"strings"
)

// A dialect is how one language declares types and gives them members. Lists of names are separated by spaces.
type dialect struct {
	exts      []string
	colons    bool     // Type::member is a way to write it
	keywords  string   // stand before a declared type's name
	open      []string // in a type's file, members may come from nowhere in its text
	extenders []string // in any file, what it defines may be a member of any type
	closed    string   // outside bases, traits and decorators that bring only universal members
	universal string   // members that any type may have
	outside   string   // standard packages and types, which a namesake here does not displace
}

var dialects = []dialect{{
	exts: []string{".go"}, keywords: "type",
	outside: `atomic base64 big binary bufio build bytes cmp context crypto csv debug driver embed errors exec filepath flag fmt fs hash heap hex
		html http httptest image io iter json list log mail maps math metrics mime net os parser path plugin pprof rand reflect regexp rpc runtime
		scanner signal slices slog sort sql strconv strings sync syscall template testing time tls token trace types unicode url user version xml zip
		Buffer Builder Cmd Conn Context DB Duration File Header Mutex Reader Request Response Time Tx URL WaitGroup Writer`,
}, {
	exts: []string{".py", ".pyi"}, colons: true, keywords: "class",
	open:      []string{"__getattr__", "__getattribute__", "setattr(", "__dict__"},
	closed:    "object ABC abc Generic Protocol typing dataclass dataclasses final runtime_checkable",
	universal: "mro register",
	outside: `abc argparse ast asyncio collections concurrent contextlib copy csv dataclasses datetime email enum functools glob hashlib http importlib inspect
		io itertools json logging math os pathlib platform queue random re secrets select shutil signal socket string subprocess sys tempfile threading time
		token types typing unittest urllib uuid warnings Decimal Enum Exception Future Path Queue Thread`,
}, {
	exts: []string{".ts", ".tsx", ".mts", ".cts", ".js", ".jsx", ".mjs", ".cjs"}, keywords: "class interface enum namespace type const",
	open:      []string{"new Proxy", "Object.assign(", "defineProperty", "this[", ": string]", "Mixin"},
	extenders: []string{".prototype", "declare module", "declare global"},
	universal: "apply bind call constructor hasOwnProperty length name prototype toString valueOf",
	outside: `Array Buffer Date Document Element Error Event EventEmitter File Headers JSON Map Math Node Number Object Promise React Reflect Request
		Response Set String Symbol URL WebSocket Window Worker`,
}, {
	exts: []string{".java"}, colons: true, keywords: "class interface enum record",
	open:      []string{"lombok"},
	closed:    "Object Serializable Deprecated SuppressWarnings FunctionalInterface Component Service",
	universal: "class clone compareTo equals getClass hashCode name new notify notifyAll ordinal this toString valueOf values wait",
	outside:   "Arrays Collections File Files List Map Math Object Objects Optional Path Set Stream String System Thread",
}, {
	exts: []string{".cs"}, keywords: "class interface enum record struct",
	open:      []string{"partial "},
	extenders: []string{"(this ", "extension("},
	closed:    "IDisposable IAsyncDisposable",
	universal: "Deconstruct Equals GetHashCode GetType HasFlag ReferenceEquals ToString",
	outside:   "Console DateTime Debug Directory Environment File Guid Math Path String Task Thread",
}, {
	exts: []string{".rs"}, colons: true, keywords: "struct enum trait type",
	open:      []string{"macro_rules!", "include!"},
	extenders: []string{" for T ", " for T\n", "macro_rules!"},
	closed:    "AsRef Clone Copy Debug Default Deserialize Display Drop Eq Error From FromStr Hash Ord PartialEq PartialOrd Send Serialize Sized Sync TryFrom",
	universal: `as_ref borrow clone clone_from cmp default deserialize eq fmt from hash into max min ne partial_cmp serialize source to_owned to_string
		try_from try_into`,
	outside: "Arc Box Command Duration Error File HashMap Instant Mutex Option Path PathBuf Result String Value Vec env fmt fs io mem net path process sync task thread time",
}}

func dialectOf(name string) *dialect {
	for i := range dialects {
		if slices.Contains(dialects[i].exts, path.Ext(name)) {
			return &dialects[i]
		}
	}
	return nil
}

// A declaration is one place where a type is declared or, in Rust, implemented.
type declaration struct {
	file  string
	bases []string // and its decorators
	alias bool     // it stands for something else
	impl  bool     // it only adds to a type, which may be another crate's
}

type declarationKey struct {
	*dialect
	name string
	wide bool
}

// declarations finds a type in its likely files or, if wide, in the whole sample too.
func (s *sources) declarations(l *dialect, name string, wide bool) []declaration {
	key := declarationKey{l, name, wide}
	found, known := s.declared[key]
	if known {
		return found
	}
	files := s.likely(l, name)
	if wide {
		if l.exts[0] == ".rs" {
			files = slices.Concat(files, s.crates(l, s.declarations(l, name, false)))
		}
		files = slices.Compact(slices.Sorted(slices.Values(slices.Concat(files, s.sample(l)))))
	}
	for _, file := range files {
		text := s.text(file)
		for _, at := range wordOffsets(text, name) {
			if d, ok := l.declarationAt(text, at, at+len(name)); ok {
				d.file = file
				found = append(found, d)
			}
		}
	}
	s.declared[key] = found
	return found
}

// declarationAt reads the header around a type's name.
func (l *dialect) declarationAt(text string, at, end int) (d declaration, ok bool) {
	const longestHeader = 600
	above := strings.Split(text[max(0, at-longestHeader):at], "\n")
	lead := words(withoutBrackets(above[len(above)-1], '<', '>'))
	if len(lead) == 0 || text[at-1] != ' ' && text[at-1] != ':' {
		return d, false
	}
	if d.impl = lead[0] == "impl"; d.impl {
		if i := slices.Index(lead, "for"); i > 0 {
			d.bases = lead[i-1 : i]
		}
		return d, len(d.bases) > 0 || !strings.HasPrefix(text[end:], " for ")
	}
	keyword := lead[len(lead)-1]
	if !hasWord(l.keywords, keyword) || text[at-1] != ' ' || lead[0] == "import" || keyword == "type" && len(lead) == 1 && strings.IndexAny(text[end:], ",}\n") == 0 {
		return d, false
	}
	header, stops := withoutBrackets(text[end:min(len(text), end+longestHeader)], '<', '>'), "{;"
	if l.exts[0] == ".py" {
		header, stops = withoutBrackets(header, '[', ']'), ":"
	} else {
		header = withoutBrackets(header, '(', ')')
	}
	if i := strings.IndexAny(header, stops); i >= 0 {
		header = header[:i]
	}
	d.alias = keyword == "type" || keyword == "const"
	d.bases = slices.DeleteFunc(words(header), func(w string) bool { return hasWord("extends implements permits where", w) })
	// Decorators and derives can add members, as bases do.
	for _, line := range slices.Backward(above[:len(above)-1]) {
		line = strings.TrimSpace(line)
		if derived, ok := strings.CutPrefix(line, "#[derive"); ok {
			d.bases = append(d.bases, words(derived)...)
		} else if names := words(line); strings.HasPrefix(line, "@") && len(names) > 0 {
			d.bases = append(d.bases, names[0])
		} else if !strings.HasPrefix(line, "#[") {
			d.alias = d.alias || line == ")]" || line == ")" || line == "})" // one that runs over several lines
			break
		}
	}
	return d, true
}

func withoutBrackets(text string, opening, closing rune) string {
	depth := 0
	return strings.Map(func(r rune) rune {
		if r == opening {
			depth++
		}
		if depth == 0 {
			return r
		}
		if r == closing {
			depth--
		}
		return ' '
	}, text)
}

// inTypes judges Type.member, or a longer path that starts so.
func (s *sources) inTypes(l *dialect, ref symbolRef) verdict {
	owner, member := ref.names[0], ref.names[1]
	if ref.place != "" || !capitalised(owner) || hasWord(l.outside, owner) ||
		!slices.ContainsFunc(s.declarations(l, owner, false), func(d declaration) bool { return !d.impl }) {
		return verdict{}
	}
	v := verdict{owner: owner, member: member}
	if hasWord(l.universal, member) || strings.HasPrefix(member, "__") {
		return v
	}
	// Most references are true, and the likely files show it.
	v.absent = s.lacks(l, owner, &v, false, map[string]bool{}) && s.lacks(l, owner, &v, true, map[string]bool{})
	return v
}

// lacks reports whether no file that declares a type or one of its bases has the member's name, or a way to hide it.
func (s *sources) lacks(l *dialect, name string, v *verdict, wide bool, seen map[string]bool) bool {
	const mostBases = 30
	if seen[name] || hasWord(l.closed, name) && name != v.owner {
		return true
	}
	seen[name] = true
	found := s.declarations(l, name, wide)
	if len(found) == 0 || len(seen) > mostBases || hasWord(l.outside, name) {
		return !wide
	}
	for _, d := range found {
		text := s.text(d.file)
		if d.alias || hasWord(text, v.member) || containsAny(text, l.open...) {
			return false
		}
		for _, base := range d.bases {
			// A base that has its heir's name was imported under it.
			if base == name || !s.lacks(l, base, v, wide, seen) {
				return false
			}
		}
		if wide {
			v.known = append(v.known, declaredWords(text)...)
		}
	}
	return true
}

func (s *sources) inPython(l *dialect, ref symbolRef) verdict {
	last := ref.names[len(ref.names)-1]
	switch {
	case capitalised(ref.names[0]):
		return s.inTypes(l, ref)
	case ref.colon || !capitalised(last) && (!ref.call || last != strings.ToLower(last)):
		return verdict{} // settings, events, loggers and JavaScript have dotted names too
	}
	return s.inModule(l, ref, ".py", "/__init__.py")
}

func (s *sources) inRust(l *dialect, ref symbolRef) verdict {
	if capitalised(ref.names[0]) {
		return s.inTypes(l, ref)
	}
	if ref.names[0] == "crate" {
		ref.names = ref.names[1:]
	}
	if !ref.colon || len(ref.names) < 2 {
		return verdict{}
	}
	return s.inModule(l, ref, ".rs", "/mod.rs")
}

// inModule judges a.b.member, where exactly one file is the module a.b. endings are how such a file's path may end.
func (s *sources) inModule(l *dialect, ref symbolRef, endings ...string) verdict {
	if ref.place != "" || hasWord(l.outside, ref.names[0]) {
		return verdict{}
	}
	for n := len(ref.names) - 1; n > 0; n-- {
		module := strings.Join(ref.names[:n], "/")
		files := slices.DeleteFunc(slices.Clone(s.named[fold(ref.names[n-1])]), func(file string) bool {
			return !slices.ContainsFunc(endings, func(ending string) bool { return strings.HasSuffix("/"+file, "/"+module+ending) })
		})
		if len(files) == 0 {
			continue
		}
		member := ref.names[n]
		if len(files) > 1 || s.tree.HasDir(path.Join(path.Dir(files[0]), member)) || s.tree.Has(path.Join(path.Dir(files[0]), member+endings[0])) {
			break
		}
		return s.inFile(files[0], []string{member})
	}
	return verdict{}
}
