package tasks

import (
	"fmt"
	"iter"
	"path"
	"regexp"
	"slices"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts/check/internal/ref"
	"cortexbuild.local/cortexbuild/artefacts/check/internal/snapshot"
	"cortexbuild.local/cortexbuild/artefacts/internal/lazy"
)

// A flagValue is what follows a flag, in the same word or the next.
type flagValue struct{ flag, text string }

// flagged yields the values of the wanted flags with their words' places, up to a bare --.
func (c command) flagged(from int, wanted func(flag string) bool) iter.Seq2[int, flagValue] {
	return func(yield func(int, flagValue) bool) {
		for i := from; i < len(c.Words) && c.Words[i] != "--"; i++ {
			flag, text, joined := strings.Cut(c.Words[i], "=")
			if !wanted(flag) {
				continue
			}
			if !joined && i+1 < len(c.Words) {
				i, text = i+1, c.Words[i+1]
			}
			if !yield(i, flagValue{flag, text}) {
				return
			}
		}
	}
}

// A member is a part of the build that is there if find says so.
type member struct {
	command
	name, message string
	find          func(*snapshot.Snapshot) ref.State
	complete      func(*snapshot.Snapshot) bool // nil if the list of such parts is never known
}

func (m *member) Resolve(s *snapshot.Snapshot) ref.Match {
	if len(m.doc.DirsOf(m.Step, s)) == 0 {
		return ref.Match{}
	}
	return ref.Match{State: m.find(s)}
}

func (m *member) Explain(s *snapshot.Snapshot) ref.Fault {
	f := m.fault(m.name, fmt.Sprintf(m.message, m.name), nil)
	f.Unlisted = m.complete != nil && m.complete(s)
	return f
}

func state(found bool) ref.State {
	if found {
		return ref.Found
	}
	return ref.Absent
}

// gradle claims the module and the task of each :module:task.
func (c command) gradle() (found []ref.Reference) {
	from := c.after("gradle", "gradlew", "gradlew.bat")
	for i := from; from > 0 && i < len(c.Words); i++ {
		if strings.HasPrefix(c.Words[i], "-") || !strings.Contains(c.Words[i], ":") && strings.HasPrefix(c.Words[i-1], "-") {
			continue
		}
		at := strings.LastIndexByte(c.Words[i], ':')
		if module := strings.TrimPrefix(c.Words[i][:max(at, 0)], ":"); module != "" {
			last := module[strings.LastIndexByte(module, ':')+1:]
			find := func(s *snapshot.Snapshot) ref.State { return state(hasGradleModule(s, last)) }
			found = append(found, c.refer(i, module, &member{c, module, "Gradle's settings have no module %q", find, listsGradleModules})...)
		}
		name := c.Words[i][at+1:]
		find := func(s *snapshot.Snapshot) ref.State { return gradleTask(s, name) }
		found = append(found, c.refer(i, name, &member{c, name, "no build script defines the task %q", find, nil}, ref.Clue{Kind: ref.InCode, Text: name})...)
	}
	return found
}

func gradleSettings(s *snapshot.Snapshot) (text string) {
	for _, file := range slices.Concat(s.Named("settings.gradle"), s.Named("settings.gradle.kts")) {
		text += s.Text(file)
	}
	return text
}

func hasGradleModule(s *snapshot.Snapshot, name string) bool {
	hasScript := s.EndingIn(name+"/build.gradle") != "" || s.EndingIn(name+"/build.gradle.kts") != ""
	settings := gradleSettings(s)
	return hasScript || slices.Contains(strings.FieldsFunc(settings, func(r rune) bool { return strings.ContainsRune(`"':/`, r) }), name)
}

// computed matches settings that make up their modules' names.
var computed = lazy.Compile(`(?i)each\b|\bfor ?\(|\bapply\b|include.*[$+]|\.name\s*=.*[$+]`)

func listsGradleModules(s *snapshot.Snapshot) bool {
	return gradleSettings(s) != "" && !computed.MatchString(gradleSettings(s))
}

// gradleTask knows only the tasks that a script defines by name. Plugins add others, so no list is complete.
func gradleTask(s *snapshot.Snapshot, name string) ref.State {
	holders := s.Holding(name)
	if len(holders) == 0 {
		return ref.Absent
	}
	defines := regexp.MustCompile(`(register|create|task)(<[\w.]+>)?[ (]+["']?` + regexp.QuoteMeta(name) + `\b|val ` + regexp.QuoteMeta(name) + `\b.* by tasks`)
	if s.Past && !slices.ContainsFunc(holders, func(file string) bool { return defines.MatchString(s.Text(file)) }) {
		return ref.Unknown
	}
	return ref.Found
}

// maven claims each module of -pl, which is a folder or an artifact's id.
func (c command) maven() (found []ref.Reference) {
	from := c.after("mvn", "mvnw", "mvnd", "mvnw.cmd")
	for word, value := range c.flagged(from, func(flag string) bool { return from > 0 && (flag == "-pl" || flag == "--projects") }) {
		for name := range strings.SplitSeq(value.text, ",") {
			name = strings.TrimLeft(name, "!-+?")
			find := func(s *snapshot.Snapshot) ref.State { return state(hasMavenModule(s, name)) }
			hasPom := func(s *snapshot.Snapshot) bool { return len(s.Named("pom.xml")) > 0 }
			found = append(found, c.refer(word, name, &member{c, name, "Maven has no module %q here", find, hasPom})...)
		}
	}
	return found
}

func hasMavenModule(s *snapshot.Snapshot, name string) bool {
	_, id, isArtifact := strings.Cut(name, ":")
	if !isArtifact {
		return s.EndingIn(path.Join(name, "pom.xml")) != "" || s.Has(name)
	}
	return slices.ContainsFunc(s.Named("pom.xml"), func(file string) bool { return strings.Contains(s.Text(file), "<artifactId>"+id+"<") })
}
