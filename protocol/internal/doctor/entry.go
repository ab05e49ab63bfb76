package doctor

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"regexp"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/wiring"
)

// checkEntries reports whether any entry starts a server, and so had its environment checked.
func (d *doctor) checkEntries() (starts bool) {
	only, before := d.Host, len(d.verdicts)
	readBy := map[string]string{} // a file that two hosts read is checked for the first
	for _, e := range wiring.Entries(d.repo, d.Getenv) {
		if cmp.Or(only, readBy[e.File], e.Host.Name) != e.Host.Name {
			continue
		}
		readBy[e.File] = e.Host.Name
		d.current = e.Host.Name
		switch at := fmt.Sprintf("%s:%d", e.File, e.Line); {
		case e.Err != nil:
			d.add("entry", failedWith(e.Err.Error()))
		case e.Name == "":
			d.checkTopKey(e)
		case e.URL != "":
			d.add("entry", skipped(at+" names a URL, and the doctor opens no connection"))
		default:
			starts = true
			d.add("entry", passed(at))
			d.checkLaunch(launch{e, d.repo.Dir(), d.Getenv})
		}
	}
	d.current = ""
	switch {
	case len(d.verdicts) > before:
	case only != "":
		d.add("entry", failed(only+" has no entry for this repository", installRemedy(only)))
	default:
		d.add("entry", warned("no host has an entry for this repository", installRemedy("HOST")))
	}
	return starts
}

// checkTopKey looks, in a file with no entry, for one that was copied from another host's.
func (d *doctor) checkTopKey(e wiring.Entry) {
	topKey := regexp.MustCompile(`["\[](mcpServers|mcp_servers|mcp-servers|servers|mcp)["\].]`)
	ourServer := regexp.MustCompile(`"cortexbuild"\s*:\s*\{|\.cortexbuild\]`)
	text, _ := d.repo.ReadText(e.File)
	if e.Host.PerUser() {
		content, _ := os.ReadFile(e.File)
		text = artefacts.Text(content)
	}
	at := ourServer.FindStringIndex(text)
	if at == nil {
		return
	}
	want := e.Host.Key
	if keys := topKey.FindAllStringSubmatch(text[:at[1]], -1); len(keys) > 0 && keys[len(keys)-1][1] != want {
		d.add("entry", failed(fmt.Sprintf("%s has the entry under %q, but %s reads %q", e.File, keys[len(keys)-1][1], e.Host.Title, want), "rename that key"))
	}
}

func (d *doctor) checkLaunch(l launch) {
	command, ours := l.command()
	d.add("command", command)
	if ours && d.add("arguments", d.arguments(l)) {
		d.add("root", l.root())
	}
	// Some values exist only once the host has asked its user.
	for _, name := range serverVariables {
		if strings.Contains(l.Env[name], "${input:") {
			d.add("guard", skipped("the host asks for "+name+" when it starts the server"))
			return
		}
	}
	d.checkAccess(l.getenv)
}

// arguments puts the entry's arguments through the real parser.
func (d *doctor) arguments(l launch) Verdict {
	switch err := d.CheckArguments(l.Args, l.project, l.getenv); {
	case errors.Is(err, ErrNotServe):
		return failed(err.Error(), `begin "args" with "mcp", "serve", each as an item of its own`)
	case err != nil:
		return failed(err.Error(), `correct "args" in `+l.File)
	}
	return passed("they start the server")
}
