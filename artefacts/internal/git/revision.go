package git

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Resolve returns the commit that a name stands for: a branch, a tag, origin/main, HEAD or @, a full or short id,
// the output of git describe, or BRANCH@{upstream}, followed by any number of ~N, ^N, ^{} and ^{commit}.
// A name that stands for none, such as HEAD before the first commit, gives ErrUnknownRevision;
// in a shallow clone that error is ErrShallow too.
func (r *Repo) Resolve(name string) (ID, error) {
	end := strings.IndexAny(name+"~", "~^")
	id, err := r.refs().named(name[:end])
	if id != "" {
		id, err = r.peel(id)
	}
	for steps := name[end:]; steps != "" && id != ""; {
		end := 1 + strings.IndexAny(steps[1:]+"~", "~^")
		id, err = r.step(id, steps[:end])
		steps = steps[end:]
	}
	if err != nil {
		return "", fmt.Errorf("%q: %w", name, err)
	}
	if id != "" {
		return id, nil
	}
	if shallow, _ := r.Shallow(); shallow {
		return "", fmt.Errorf("%q: %w, and %w", name, ErrUnknownRevision, ErrShallow)
	}
	return "", fmt.Errorf(`%q: %w; check its spelling, or run "git fetch"`, name, ErrUnknownRevision)
}

// refPatterns is where git looks for a short name, in order.
var refPatterns = []string{"%s", "refs/%s", "refs/tags/%s", "refs/heads/%s", "refs/remotes/%s", "refs/remotes/%s/HEAD"}

// named returns the object that a name without steps stands for, or "".
func (r refs) named(name string) (ID, error) {
	if name == "@" {
		name = "HEAD"
	}
	if branch, mark, ok := strings.Cut(name, "@{"); ok {
		if !slices.Contains([]string{"u}", "upstream}"}, strings.ToLower(mark)) {
			return "", fmt.Errorf(`of the forms with @{, only @{upstream} is read; pass the id that "git rev-parse" prints`)
		}
		return r.follow(r.upstream(branch))
	}
	if _, full := parseID(name, r.idSize); full {
		return r.abbreviated(name)
	}
	for _, pattern := range refPatterns {
		if id, err := r.follow(fmt.Sprintf(pattern, name)); id != "" || err != nil {
			return id, err
		}
	}
	if i := strings.LastIndex(name, "-g"); i > 0 {
		name = name[i+2:]
	}
	return r.abbreviated(name)
}

// upstream returns the ref that tracks a branch's upstream, by the remote's own refspecs; "" if it has none.
func (r refs) upstream(branch string) string {
	if branch == "" || branch == "HEAD" {
		branch = r.branch()
	}
	remote, merge := r.format.last("branch."+branch+".remote"), r.format.last("branch."+branch+".merge")
	if remote == "." {
		return merge
	}
	for _, s := range r.format {
		if s.key != "remote."+remote+".fetch" {
			continue
		}
		from, to, _ := strings.Cut(strings.TrimPrefix(s.value, "+"), ":")
		before, after, wild := strings.Cut(from, "*")
		middle, starts := strings.CutPrefix(merge, before)
		middle, ends := strings.CutSuffix(middle, after)
		if from == merge || wild && starts && ends {
			return strings.Replace(to, "*", middle, 1)
		}
	}
	return ""
}

// abbreviated returns the one commit whose id, or whose tag's id, begins with these digits; "" if there is none.
func (r *Repo) abbreviated(digits string) (found ID, err error) {
	const minDigits = 4 // as in git
	digits = strings.ToLower(digits)
	if len(digits) < minDigits || len(digits) > 2*r.idSize || strings.Trim(digits, "0123456789abcdef") != "" {
		return "", nil
	}
	ids, err := r.objects.withPrefix(digits)
	for _, id := range ids {
		commit, err := r.peel(id)
		if err != nil {
			return "", err
		}
		if found != "" && commit != "" {
			return "", fmt.Errorf("several commits begin with %s; give more digits", digits)
		}
		found = cmp.Or(found, commit)
	}
	return found, err
}

// peel follows annotated tags to a commit; it returns "" for any other object.
func (r *Repo) peel(id ID) (ID, error) {
	for range maxIndirections {
		o, err := r.object(id)
		if o.kind == commitKind {
			return id, nil
		}
		if o.kind != tagKind {
			return "", err
		}
		line, _, _ := strings.Cut(o.data, "\n")
		tagged, ok := parseID(strings.TrimPrefix(line, "object "), r.idSize)
		if !ok {
			break
		}
		id = tagged
	}
	return "", damaged("tag " + id.String())
}

// step applies one ~N or ^N; it returns "" if there is no such commit.
func (r *Repo) step(id ID, step string) (ID, error) {
	if slices.Contains([]string{"^0", "^{}", "^{commit}"}, step) {
		return id, nil
	}
	n, err := strconv.ParseUint(cmp.Or(step[1:], "1"), 10, 31)
	if err != nil {
		return "", nil
	}
	generations, parent := int(n), 1
	if step[0] == '^' {
		generations, parent = 1, max(1, int(n))
	}
	b := r.newBudget()
	for range generations {
		c, err := r.Commit(id)
		if err = cmp.Or(err, b.list(0)); err != nil || parent > len(c.Parents) {
			return "", err
		}
		id = c.Parents[parent-1]
	}
	return id, nil
}
