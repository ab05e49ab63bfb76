package code

import (
	"slices"
	"sync"
	"unicode/utf8"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/code/graph"
	"cortexbuild.local/cortexbuild/artefacts/code/internal/parallel"
)

// survey follows the files that the languages claim. It is for one goroutine at a time.
type survey struct {
	claimed artefacts.Memo[[]string]
	seen    map[string]fileState // replaced by each look, never changed
}

// look brings seen up to date, and returns its paths, sorted.
func (s *survey) look(repo *artefacts.Repo) ([]string, error) {
	paths, err := s.claimed.Get(repo, 0, claimedFiles)
	if err == nil {
		s.revisit(repo, paths)
	}
	return paths, err
}

func (s *survey) revisit(repo *artefacts.Repo, paths []string) {
	var mu sync.Mutex
	seen := make(map[string]fileState, len(paths))
	parallel.Each(paths, func(name string) {
		now := readState(repo, name, s.seen[name])
		mu.Lock()
		defer mu.Unlock()
		seen[name] = now
	})
	s.seen = seen
}

func claimedFiles(repo *artefacts.Repo) ([]string, error) {
	tree, err := repo.Walk()
	if err != nil {
		return nil, err
	}
	claimed := slices.DeleteFunc(tree.Files, func(name string) bool {
		// An answer is JSON, and could not cite a name that is not UTF-8.
		return !utf8.ValidString(name) || !slices.ContainsFunc(languages, func(l language) bool { return l.Claims(name) != graph.None })
	})
	for _, l := range languages {
		if loader, ok := l.Language.(graph.Loader); ok {
			claimed = append(claimed, loadedConfigs(repo, l, loader, claimed)...)
		}
	}
	slices.Sort(claimed)
	return claimed, nil
}

// loadedConfigs returns the configs on disk that the claimed ones load and the walk left out, such as .nuxt/tsconfig.json.
func loadedConfigs(repo *artefacts.Repo, l language, loader graph.Loader, claimed []string) (loaded []string) {
	todo := slices.DeleteFunc(slices.Clone(claimed), func(name string) bool { return l.Claims(name) != graph.Config })
	listed, seen := len(todo), map[string]bool{}
	for _, name := range todo {
		seen[name] = true
	}
	for i := 0; i < len(todo); i++ {
		text, err := repo.ReadText(todo[i])
		if err == nil && i >= listed {
			loaded = append(loaded, todo[i])
		}
		for _, name := range loader.Loads(todo[i], text) {
			if !seen[name] && l.Claims(name) == graph.Config {
				seen[name], todo = true, append(todo, name)
			}
		}
	}
	return loaded
}

func isSource(name string) bool { return FrontEnd(name) != nil }
