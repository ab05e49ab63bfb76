package check

import (
	"path"
	"slices"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts/internal/filekind"
	"cortexbuild.local/cortexbuild/artefacts/internal/lazy"
)

func setOf(words string) map[string]bool {
	set := make(map[string]bool, strings.Count(words, " ")+1)
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}

var (
	// A file of one of these kinds may as well appear at run time as be written by people.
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
	standIns = setOf(`foo bar baz qux xxx xx yyy xyz abc my your xxxx yyyy nnn nnnn something whatever placeholder some specific particular`)
	// These stand in only as a whole name: name.go does, name_parser.go does not.
	standInNames   = setOf(`x y z a b n name file filename path dir folder example module feature component thing`)
	standInEnds    = setOf(`Here x y`)
	ownName        = lazy.Compile(`^(my|your|new)(app|command|domain|cmd|component|feature|file|module|package|pkg|plugin|project|provider|script|service|test|tool)`)
	sampleTest     = lazy.Compile(`^test_?(example|feature|file|module)\.|^test(foo|my|_new_)`)
	sampleTestName = lazy.Compile(`(?i)^test_?(case|class|example|feature|func|function|method|x|y)?_?(name)?$`)
	initial        = lazy.Compile(`^X[A-Z][a-z]|NN`)                                   // XTest.php, ADR-0NN.md
	endsInName     = lazy.Compile(`([A-Za-z0-9]Name|[A-Za-z0-9][-_.](?i:name))(\.|$)`) // WidgetName.types.ts
	apiVersion     = lazy.Compile(`^v\d+(/|$|alpha|beta)`)
	rpcMethod      = lazy.Compile(`^\w+/(call|cancel|complete|create|get|list|read|result|send|set|subscribe|update)$`)
	hostFile       = lazy.Compile(`^\.\w+/(agents|commands|hooks|rules|skills)/`)
	miscasedHost   = lazy.Compile(`^\.(Agents|Claude|Codex|Cursor|Gemini|GitHub|Github)/`)
	goPackage      = lazy.Compile(`\bgo (build|run|test|vet) `)
	typeName       = lazy.Compile(`^([A-Z][a-z0-9]+){2,}$`)
	// A path with a placeholder for a folder, or of the machine, shows that its sentence is about a running system.
	runTimePath = lazy.Compile(`[{<]\w+[}>]/| /(bin|etc|home|mnt|opt|usr|var)/`)
	nameParts   = lazy.Compile(`[A-Z]?[a-z]+|[A-Z]+`)
)

func capitalised(name string) bool { return 'A' <= name[0] && name[0] <= 'Z' }

func hasKind(name string) bool {
	ext := path.Ext(name)
	return (filekind.IsSource(ext) || dataKinds[ext]) && path.Base(name) != ext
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
		if segment != "" && standInNames[stem(segment)] || endsInName.MatchString(segment) ||
			len(parts) > 1 && (strings.EqualFold(parts[0], "example") || strings.EqualFold(parts[0], "new") || standInEnds[parts[len(parts)-1]]) || ownName.MatchString(segment) || sampleTest.MatchString(segment) || strings.HasSuffix(segment, "_DIR") ||
			slices.ContainsFunc(parts, func(p string) bool { return standIns[strings.ToLower(p)] || p == "X" || p == "N" }) || initial.MatchString(segment) {
			return true
		}
	}
	return false
}
