package code

import (
	"slices"
	"strings"
	"unicode/utf8"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/code/graph"
	"cortexbuild.local/cortexbuild/artefacts/internal/filekind"
	"cortexbuild.local/cortexbuild/artefacts/internal/parallel"
)

// listed is what a file's name, and git, say of it.
type listed struct {
	Path string
	Code bool // it is in a programming language

	languages  languageSet
	searchable bool
}

// languageSet has a bit for each language that takes a file as a source or a config.
type languageSet uint32

func languagesOf(name string) (c languageSet) {
	for i, l := range languages {
		if l.Claims(name) != graph.None {
			c |= 1 << i
		}
	}
	return c
}

func (l listed) claimed() bool { return l.languages != 0 }

// rank orders files by worth: the project's code, its other text, and then the same of what it only carries.
func (l listed) rank() (rank int) {
	if !l.claimed() {
		rank++
	}
	if filekind.In(l.Path, filekind.Vendored|filekind.Fixture) {
		rank += 2
	}
	return rank
}

// listFiles returns the files that a language claims or whose text may be searched, sorted. No env file or key file is one.
func (s *survey) listFiles(repo *artefacts.Repo) ([]listed, error) {
	tree, err := repo.Walk()
	if err != nil {
		return nil, err
	}
	allCount := !hasGit(repo) // the walk is then the repository's files
	files := make([]listed, len(tree.Files))
	parallel.Range(len(files), func(i int) {
		name := tree.Files[i]
		// An answer is JSON, and could not cite a name that is not UTF-8.
		if !utf8.ValidString(name) {
			return
		}
		tracked := allCount || tree.Tracked(name)
		if filekind.IsPrivate(name) || s.trackedOnly && !tracked {
			return
		}
		f := listed{Path: name, Code: filekind.IsSource(name) || FrontEnd(name) != nil, languages: languagesOf(name)}
		f.searchable = (tracked || f.Code) && !strings.Contains("/"+name, "/"+artefacts.Dir+"/")
		files[i] = f
	})
	files = slices.DeleteFunc(files, func(f listed) bool { return !f.claimed() && !f.searchable })
	for _, l := range languages {
		if loader, ok := l.Language.(graph.Loader); ok {
			files = append(files, loadedConfigs(repo, l, loader, files)...)
		}
	}
	slices.SortFunc(files, func(a, b listed) int { return strings.Compare(a.Path, b.Path) })
	return files, nil
}

// loadedConfigs returns the configs on disk that the listed ones load and the walk left out, such as .nuxt/tsconfig.json.
func loadedConfigs(repo *artefacts.Repo, l language, loader graph.Loader, files []listed) (loaded []listed) {
	var todo []string
	seen := map[string]bool{}
	for _, f := range files {
		if l.Claims(f.Path) == graph.Config {
			seen[f.Path], todo = true, append(todo, f.Path)
		}
	}
	for i, walked := 0, len(todo); i < len(todo); i++ {
		text, err := repo.ReadText(todo[i])
		if err == nil && i >= walked {
			loaded = append(loaded, listed{Path: todo[i], languages: languagesOf(todo[i])})
		}
		for _, name := range loader.Loads(todo[i], text) {
			if !seen[name] && l.Claims(name) == graph.Config {
				seen[name], todo = true, append(todo, name)
			}
		}
	}
	return loaded
}
