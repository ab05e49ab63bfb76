package doctor

import (
	"fmt"
	"time"

	"cortexbuild.local/cortexbuild/artefacts/hosts"
	"cortexbuild.local/cortexbuild/artefacts/wiring"
	"cortexbuild.local/cortexbuild/protocol/internal/hook"
)

// failureAge is how long a hook's failure is worth a warning.
const failureAge = 7 * 24 * time.Hour

// checkHooks says whether each installed hook will run. A hook is optional, so an absent one gets no verdict.
func (d *doctor) checkHooks() {
	for _, host := range hosts.Hooked() {
		h := wiring.Hook{Host: host}
		if d.Host != "" && d.Host != h.Name || !h.Installed(d.repo) {
			continue
		}
		d.current = h.Name
		d.add("hook", d.hook(h))
	}
	d.current = ""
	if f, found := hook.LastFailure(d.repo); found && time.Since(f.At) < failureAge {
		message := fmt.Sprintf("it last failed at %s, on %s's %s: %s", f.At.UTC().Format(time.RFC3339), f.Host, f.Event, f.Cause)
		d.add("hook", warned(message, "once that is mended, delete "+hook.FailurePath))
	}
}

// hook only warns: the server works without it.
func (d *doctor) hook(h wiring.Hook) Verdict {
	if err := h.Fault(d.repo, d.Getenv); err != nil {
		v := failedWith(err.Error())
		return warned(v.Message, v.Remedy)
	}
	if found, _ := FindProgram(wiring.Program, d.Getenv("PATH"), ""); found == "" {
		return warned(wiring.Program+" is not on PATH, so the hook says nothing", "add its folder to PATH")
	}
	if h.Events.OnlyAtRoot {
		return passed(h.Events.File + "; it runs only where " + h.Title + " is started in the root")
	}
	return passed(h.Events.File)
}
