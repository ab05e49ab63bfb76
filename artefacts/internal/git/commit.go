package git

import (
	"slices"
	"strconv"
	"strings"
	"time"
)

// A Commit is one point in history.
type Commit struct {
	ID      ID
	Parents []ID      // shared: do not change it
	Shallow bool      // it has parents that this clone left out; Parents is empty
	Time    time.Time // when it was committed, in UTC
	Subject string    // the message's first paragraph, on one line

	tree ID
}

// Commit reads a commit.
func (r *Repo) Commit(id ID) (Commit, error) {
	if c, ok := r.commits.get(id); ok {
		return c, nil
	}
	cut, err := r.shallow()
	if err != nil {
		return Commit{}, err
	}
	data, err := r.content(id, commitKind)
	if err != nil {
		return Commit{}, err
	}
	c, ok := parseCommit(data, r.idSize)
	if !ok {
		return Commit{}, damaged("commit " + id.String())
	}
	c.ID = id
	if cut[id] && len(c.Parents) > 0 {
		c.Parents, c.Shallow = nil, true
	}
	r.commits.put(id, c, len(c.Subject)+64*len(c.Parents)+128)
	return c, nil
}

// Shallow reports whether the clone was made with only part of its history.
func (r *Repo) Shallow() (bool, error) {
	cut, err := r.shallow()
	return len(cut) > 0, err
}

func (r *Repo) readShallow() (map[ID]bool, error) {
	text, err := r.common.text("shallow", maxTextBytes)
	cut := map[ID]bool{}
	for field := range strings.FieldsSeq(text) {
		id, ok := parseID(field, r.idSize)
		if !ok {
			return nil, damaged(r.common.join("shallow"))
		}
		cut[id] = true
	}
	return cut, err
}

func parseCommit(data string, idSize int) (c Commit, ok bool) {
	header, message, _ := strings.Cut(data, "\n\n")
	c.Time = time.Unix(0, 0).UTC()
	for line := range strings.SplitSeq(header, "\n") {
		switch field, value, _ := strings.Cut(line, " "); field {
		case "tree":
			if c.tree == "" {
				c.tree, _ = parseID(value, idSize)
			}
		case "parent":
			parent, _ := parseID(value, idSize)
			c.Parents = append(c.Parents, parent)
		case "committer":
			digits, _, _ := strings.Cut(strings.TrimSpace(value[strings.LastIndexByte(value, '>')+1:]), " ")
			seconds, _ := strconv.ParseInt(digits, 10, 64) // git too takes a bad date as zero
			c.Time = time.Unix(seconds, 0).UTC()
		}
	}
	c.Subject = subject(message)
	return c, c.tree != "" && !slices.Contains(c.Parents, "")
}

func subject(message string) string {
	var lines []string
	for line := range strings.Lines(message) {
		line = strings.TrimRight(line, blanks+"\n")
		if line != "" {
			lines = append(lines, line)
		} else if len(lines) > 0 {
			break
		}
	}
	return strings.Clone(strings.Join(lines, " "))
}
