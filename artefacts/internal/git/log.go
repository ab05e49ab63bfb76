package git

import (
	"cmp"
	"container/heap"
	"errors"
	"iter"
	"slices"
)

// ErrUnrelated means that two commits have no common ancestor.
var ErrUnrelated = errors.New("they share no history")

// A visit is a commit that a walk has yet to look at.
type visit struct {
	Commit
	order int
}

// A queue gives the newest commit first; of two with one time, the one that came first.
type queue struct {
	repo   *Repo
	budget *budget
	visits []*visit
	added  int
}

func (r *Repo) newQueue() *queue { return &queue{repo: r, budget: r.newBudget()} }

func (q *queue) add(id ID) error {
	c, err := q.repo.Commit(id)
	if err = cmp.Or(err, q.budget.list(0)); err != nil {
		return err
	}
	q.added++
	heap.Push(q, &visit{c, q.added})
	return nil
}

func (q *queue) next() *visit { return heap.Pop(q).(*visit) }

func (q *queue) Len() int      { return len(q.visits) }
func (q *queue) Swap(i, j int) { q.visits[i], q.visits[j] = q.visits[j], q.visits[i] }
func (q *queue) Push(v any)    { q.visits = append(q.visits, v.(*visit)) }

func (q *queue) Less(i, j int) bool {
	a, b := q.visits[i], q.visits[j]
	return cmp.Or(b.Time.Compare(a.Time), a.order-b.order) < 0
}

func (q *queue) Pop() any {
	last := q.visits[len(q.visits)-1]
	q.visits = q.visits[:len(q.visits)-1]
	return last
}

// Log yields some commits and their ancestors, newest first, as git rev-list does.
// If that is not all of them, the last thing yielded is an error, such as ErrShallow.
func (r *Repo) Log(from ...ID) iter.Seq2[Commit, error] {
	return func(yield func(Commit, error) bool) {
		q, seen := r.newQueue(), map[ID]bool{}
		var err, incomplete error
		add := func(ids []ID) {
			for _, id := range ids {
				if err == nil && !seen[id] {
					seen[id], err = true, q.add(id)
				}
			}
		}
		add(from)
		for err == nil && q.Len() > 0 {
			c := q.next().Commit
			if !yield(c, nil) {
				return
			}
			if c.Shallow {
				incomplete = ErrShallow
			}
			add(c.Parents)
		}
		if err = cmp.Or(err, incomplete); err != nil {
			yield(Commit{}, err)
		}
	}
}

// MergeBase returns the best common ancestor of two commits; of several, the newest.
// If there is none, the error is ErrUnrelated, or ErrShallow if the clone may have left it out.
func (r *Repo) MergeBase(a, b ID) (ID, error) {
	q := r.newQueue()
	bases, err := commonAncestors(q, a, b)
	if err != nil {
		return "", err
	}
	// Where clocks were wrong, one of them may be an ancestor of another.
	best := bases[0]
	for _, other := range bases[1:] {
		shared, err := commonAncestors(&queue{repo: r, budget: q.budget}, best, other)
		if slices.Contains(shared, best) {
			best = other
		} else if errors.Is(err, ErrTooLarge) {
			return "", err
		}
	}
	return best, nil
}

// commonAncestors marks what each commit reaches, until all that is left lies behind a commit that both reach.
// It returns at least one, or an error.
func commonAncestors(q *queue, a, b ID) (bases []ID, err error) {
	const fromA, fromB, behind = 1, 2, 4
	marks := map[ID]int{}
	open := map[ID]bool{} // queued, and not behind
	mark := func(id ID, with int) {
		if err != nil || marks[id]&with == with {
			return
		}
		marks[id] |= with
		open[id] = true
		if marks[id]&behind != 0 {
			delete(open, id)
		}
		err = q.add(id)
	}
	mark(a, fromA)
	mark(b, fromB)
	none := ErrUnrelated
	for err == nil && len(open) > 0 {
		c := q.next()
		with := marks[c.ID]
		if with == fromA|fromB {
			if open[c.ID] {
				bases = append(bases, c.ID)
			}
			with |= behind
		}
		delete(open, c.ID)
		if c.Shallow {
			none = ErrShallow
		}
		for _, parent := range c.Parents {
			mark(parent, with)
		}
	}
	if err == nil && len(bases) == 0 {
		err = none
	}
	return bases, err
}
