package lessons

import (
	"fmt"
	"testing"
)

func TestViews(t *testing.T) {
	const day = 24 * 60
	log := must(storeOf(t,
		"misses.jsonl", line(Miss, "a1", -40*day, `"surface":"auth","fm":"tz","intended":"old"`)+
			line(Miss, "a2", 20, `"surface":"auth","fm":"tz","corrected":"new"`)+
			line(Miss, "u1", 1, `"surface":"ui"`)+line(Miss, "u2", 21, `"surface":"ui"`)+
			line(Miss, "u3", 22, `"surface":"ui","fm":"css"`)+line(Miss, "u4", 10, `"surface":"ui"`),
		"preventions.jsonl", line(Prevention, "p1", 11, `"miss_id":"a1"`)+line(Prevention, "p2", 10, `"miss_id":"u1"`)+
			line(Prevention, "p3", 12, `"miss_id":"gone"`)+line(Prevention, "p4", 12, `"description":"x"`),
		"core.jsonl", line(Core, "c1", 30, `"surface":"auth"`)+line(Core, "c2", 2, `"surface":"ui"`),
		"decisions.jsonl", line(Decision, "d1", -181*day, `"surface":"x"`)+line(Decision, "d2", -180*day, `"surface":"x"`),
		"rejections.jsonl", line(Rejection, "r1", -31*day, `"surface":"x"`)+line(Rejection, "r2", 0, `"surface":"x"`),
		eventsFile, "torn\n"+line("surface_event", "e", 10, `"matched":[{"id":"a1","surface":"auth","fm":"tz"},{"id":"u1","surface":"ui","fm":""}]`),
	).Load())

	equal(t, "summary", log.Summary(), Summary{6, 2, 2, 4, 2, 16, 0})
	equal(t, "listings", []string{ids(log.Listing(Decision, epoch).Records), ids(log.Listing(Rejection, epoch).Records), ids(log.Listing(Core, epoch).Records)}, []string{"d2", "r2", "c1 c2"})
	equal(t, "behavior", log.Behavior(), Behavior{6, 2, []Pivot{{"auth", "tz", 2, "", "new"}}})
	rate := 1.0 / 3
	equal(t, "evidence", must(log.Evidence(epoch, 0)), Evidence{"1.0", 30, "2026-01-02T09:00:00Z", 4, 3, 1, 2, &rate, []PairCount{{"ui", "", 3}}, 1})

	leaks := must(log.Leaks())
	equal(t, "leaks", leaks.Leaks, []Leak{{"a2", "", "auth", "tz", "e", "2026-01-02T09:10:00Z", "a1", 1}})
	var got []string
	for _, weak := range leaks.Weak {
		got = append(got, weak.MissID)
	}
	equal(t, "weak signals", got, []string{"u2", "u3"})

	got = nil
	for _, p := range log.Recurring() {
		got = append(got, fmt.Sprintf("%s: %d %.2f %t, line %d", ids(p.Misses), p.Caught, p.CatchRate, p.Covered, p.Misses[1].Line))
	}
	equal(t, "recurring", got, []string{"u1 u4 u2: 1 0.25 false, line 6", "a1 a2: 1 0.33 true, line 2"})
	equal(t, "pairs in a window", len(log.Recurrence(epoch, 30).Recurring), 1)
}
