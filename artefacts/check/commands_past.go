package check

import (
	"path"
	"strings"
)

// taskAge returns the age of an earlier commit in which a runner's file defined a task, or -1. It tries ever older ones.
func (r *run) taskAge(file, name string) int {
	const oldest = 1000
	for age := 0; age < oldest; age = 2*age + 1 {
		text := r.past().text(age, file)
		if strings.Contains("\n"+text, "\n"+name+":") || path.Ext(file) == ".json" && strings.Contains(text, `"`+name+`":`) {
			return age
		}
	}
	return -1
}

// outlivedTask reports whether a rule named a task while its own folder had it, and so does not mean another folder's.
func (s *session) outlivedTask(a absence) bool {
	if !s.isRule() || path.Dir(a.File) != s.home {
		return false
	}
	age := s.taskAge(a.File, a.Name)
	return age >= 0 && strings.Contains(s.past().text(age, s.Path), s.wholeLine(a.Starts[0]))
}
