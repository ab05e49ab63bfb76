package check

import (
	"encoding/json"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts/instructions"
)

// skillsLock is the file in which "npx skills" lists the skills that it has installed.
type skillsLock struct {
	Skills map[string]struct {
		SourceType string `json:"sourceType"`
	} `json:"skills"`
}

// installed reports whether the document belongs to a skill that was fetched from
// another repository, whose paths and commands are not this one's.
func (d *document) installed() bool {
	_, below, inSkill := strings.Cut(d.Path, "/skills/")
	if !inSkill || d.Kind != instructions.Skill && d.Kind != instructions.Always {
		return false
	}
	if d.lock == nil {
		d.lock = &skillsLock{}
		text, _ := d.repo.ReadText("skills-lock.json")
		_ = json.Unmarshal([]byte(text), d.lock) // a lock that is absent or damaged excuses no skill
	}
	name, _, _ := strings.Cut(below, "/")
	skill, listed := d.lock.Skills[name]
	return listed && skill.SourceType != "local"
}
