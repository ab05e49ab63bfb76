package project

import (
	"path"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts/internal/lazy"
)

// maxExpansions bounds the variables replaced in one line, so that variables
// which double each other end quickly.
const maxExpansions = 100

var (
	makeAssignment = lazy.Compile(`^(?:(?:export|override|private)\s+)*([^\s:=#?+!]+)\s*(\?=|\+=|!=|:{0,3}=)\s*(.*)`)
	makeWildcard   = lazy.Compile(`\$\(wildcard ([^)]*)\)`)
	makeEval       = lazy.Compile(`^\$[({](call\s|(.*\$[({])?eval\s)`)
	// makeSettings matches the included files that hold variables or a compiler's dependencies, and no rules to type.
	makeSettings   = lazy.Compile(`(^|[/.])env(rc)?(\.[\w.]+)?$|\.d\)?$`)
	makeDirectives = set("ifeq ifneq ifdef ifndef else endif export unexport undefine")
	makeIncludes   = set("include -include sinclude")
)

// A makefile gathers the rules of one Makefile and its includes. Both arms of a conditional count.
type makefile struct {
	p       *Project
	dir     string
	vars    map[string]string
	read    map[string]bool
	tasks   []Task
	index   map[string]int
	recipes map[int][]string
	unseen  []Task
}

func makeTasks(p *Project, dir, file string) []Task {
	m := &makefile{p: p, dir: dir, vars: map[string]string{"MAKE": "make", "CURDIR": "."},
		read: map[string]bool{}, index: map[string]int{}, recipes: map[int][]string{}}
	m.include(file)
	_, oneShell := m.index[".ONESHELL"]
	goal := m.expand(m.vars[".DEFAULT_GOAL"])
	var tasks []Task
	for i, task := range m.tasks {
		if task.Name[0] == '.' && task.Name == strings.ToUpper(task.Name) {
			continue // .PHONY and its like
		}
		if goal == "" && task.Name[0] != '.' && !strings.Contains(task.Name, "%") {
			goal = task.Name
		}
		task.first = task.Name == goal
		m.vars["@"] = task.Name
		var body []string
		for _, recipe := range m.recipes[i] {
			recipe = strings.TrimLeft(m.expand(recipe), "@-+ \t")
			if !oneShell && strings.Contains(recipe, "cd ") {
				recipe = "(" + recipe + "\n)" // each line has its own shell
			}
			body = append(body, recipe)
		}
		task.Body = strings.Join(body, "\n")
		tasks = append(tasks, task)
	}
	_, takesAnyName := m.index[".DEFAULT"]
	_, hasSuffixRules := m.index[".SUFFIXES"]
	if takesAnyName || hasSuffixRules || m.vars["VPATH"] != "" {
		m.unseen = append(m.unseen, anyTask)
	}
	return append(tasks, m.unseen...)
}

func (m *makefile) include(file string) {
	if m.read[file] {
		return
	}
	m.read[file] = true
	if !m.p.readable(file) && !makeSettings.MatchString(file) {
		m.unseen = append(m.unseen, unread("", file)...)
	}
	var current []int
	defining := false
	for _, l := range logicalLines(m.p.text(file)) {
		text, _, _ := strings.Cut(strings.TrimSpace(l.text), "#")
		words := strings.Fields(text)
		switch {
		case len(words) == 0:
		case defining:
			defining = words[0] != "endef"
		case l.text[0] == '\t' && current != nil:
			for _, i := range current {
				m.recipes[i] = append(m.recipes[i], l.text)
			}
		case words[0] == "define" || len(words) > 2 && words[1] == "define":
			defining = true
		case makeAssignment.MatchString(text):
			m.assign(makeAssignment.FindStringSubmatch(text))
			current = nil
		case words[0] == "vpath":
			m.vars["VPATH"] = text
		case makeDirectives[words[0]]:
		case makeIncludes[words[0]]:
			for _, name := range strings.Fields(makeWildcard.ReplaceAllString(m.expand(text), " $1 "))[1:] {
				files := m.p.matching(path.Join(m.dir, name))
				if len(files) == 0 {
					files = []string{name}
				}
				for _, included := range files {
					m.include(included)
				}
			}
		case makeEval.MatchString(text):
			m.unseen = append(m.unseen, anyTask)
		default:
			current = m.rule(text, file, l.number)
		}
	}
}

func (m *makefile) assign(match []string) {
	name, op, value := match[1], match[2], strings.TrimSpace(match[3])
	old, set := m.vars[name]
	switch {
	case op == "!=":
		delete(m.vars, name)
	case op == "+=":
		m.vars[name] = strings.TrimSpace(old + " " + value)
	case op != "?=" || !set:
		m.vars[name] = value
	}
}

// rule records a rule's targets, and returns their places in m.tasks.
func (m *makefile) rule(text, file string, number int) []int {
	head, recipe, inline := strings.Cut(text, ";")
	const escapedColon = "\x00" // stands for the one in test\:js while the line is cut
	targets, needs, ok := strings.Cut(strings.ReplaceAll(withoutCalls(m.expand(head)), `\:`, escapedColon), ":")
	if !ok || strings.Contains(needs, "=") {
		return nil // or a target's own variable
	}
	needs = strings.ReplaceAll(needs[strings.LastIndex(needs, ":")+1:], "|", " ")
	targets, needs = strings.ReplaceAll(targets, escapedColon, ":"), strings.ReplaceAll(needs, escapedColon, ":")
	// A variable may be set on the command line, or otherwise in another arm of a conditional.
	written, _, _ := strings.Cut(withoutCalls(head), ":")
	for name := range strings.FieldsSeq(written) {
		if strings.Contains(name, "%") && strings.Trim(name, "%") != "" && !strings.Contains(head, "%") {
			m.unseen = append(m.unseen, Task{Name: name, unseen: true})
		}
	}
	current := []int{}
	for name := range strings.FieldsSeq(strings.TrimSuffix(targets, "&")) {
		i, ok := m.index[name]
		if !ok {
			i, m.index[name] = len(m.tasks), len(m.tasks)
			m.tasks = append(m.tasks, Task{Name: name, At: at(file, number)})
		}
		m.tasks[i].Needs = append(m.tasks[i].Needs, strings.Fields(needs)...)
		if inline {
			m.recipes[i] = append(m.recipes[i], recipe)
		}
		current = append(current, i)
	}
	return current
}

// withoutCalls turns what could not be expanded into a wildcard, since it may stand for any name.
func withoutCalls(text string) string {
	var b strings.Builder
	for i := 0; i < len(text); i++ {
		if text[i] == '$' {
			i += closing(text[i:]) - 1
			b.WriteByte('%')
		} else {
			b.WriteByte(text[i])
		}
	}
	return b.String()
}

var makeReference = lazy.Compile(`\$(\$|@|\([\w.-]+\)|\{[\w.-]+\})`)

// expand replaces the variables that the files set, and leaves functions and the others.
func (m *makefile) expand(text string) string {
	left := maxExpansions
	var replace func(string) string
	replace = func(reference string) string {
		if reference == "$$" {
			return "$"
		}
		value, ok := m.vars[strings.Trim(reference, "$(){}")]
		if left--; !ok || left < 0 {
			return reference
		}
		return makeReference.ReplaceAllStringFunc(value, replace)
	}
	return makeReference.ReplaceAllStringFunc(text, replace)
}
