// Package load runs two replicas behind nginx, configured by docs/http.md, and restarts one of them.
// It needs Linux and nginx, and runs only when CORTEXBUILD_LOAD is set.
//
// Begin with TestReplicas. cluster_test.go starts the processes, and client_test.go calls them.
package load

import (
	"context"
	"fmt"
	"os"
	"slices"
	"sync"
	"testing"
	"time"
)

const (
	clients  = 200
	pace     = 200 * time.Millisecond // between one client's calls
	patience = 10 * time.Second       // for a reply, a start or an exit

	// maxGrowth, in MiB, leaves room for the collector's swings, and for the connections that a busy machine piles up.
	maxGrowth = 8
)

func TestReplicas(t *testing.T) {
	if os.Getenv("CORTEXBUILD_LOAD") == "" {
		t.Skip("set CORTEXBUILD_LOAD=1 to run the load test")
	}
	c := startCluster(t)
	var team []*client
	for i := range clients {
		team = append(team, newClient(c.front, c.createKey(t, fmt.Sprint("client-", i)), i%2 == 0))
	}
	if newClient(c.front, "cc_unknown", false).call(0) == nil {
		t.Fatal("an unknown key was served: access control is off")
	}
	holdLoad(t, c, team)
	keepStreams(t, c, team[:20])
}

// holdLoad restarts the second replica while the whole team reads.
func holdLoad(t *testing.T, c *cluster, team []*client) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	var wg sync.WaitGroup
	for i, member := range team {
		wg.Go(func() {
			time.Sleep(pace * time.Duration(i) / clients)
			member.readUntil(ctx)
		})
	}
	steady, stopped := c.replicas[0], c.replicas[1]
	time.Sleep(4 * time.Second)
	early := medianResident(t, c.replicas)
	stopped.stop(t)
	time.Sleep(3 * time.Second)
	c.startReplica(t, 1)
	time.Sleep(7 * time.Second)
	late := medianResident(t, c.replicas)
	cancel()
	wg.Wait()

	var times []time.Duration
	var failures []error
	for _, member := range team {
		times, failures = append(times, member.times...), append(failures, member.failures...)
	}
	slices.Sort(times)
	t.Logf("%d reads, %d failed, %d retried by nginx; median %v, 99th percentile %v",
		len(times), len(failures), c.retried(t), times[len(times)/2], times[len(times)*99/100])
	for _, err := range failures[:min(len(failures), 5)] {
		t.Errorf("a read failed: %v", err)
	}
	if c.retried(t) == 0 {
		t.Error("nginx never met the stopped replica")
	}
	served := []int{steady.served(t), stopped.served(t), c.replicas[1].served(t)}
	t.Logf("the first replica served %d; the second %d before its restart and %d after", served[0], served[1], served[2])
	if slices.Min(served) < len(times)/20 {
		t.Error("a replica served under a twentieth of the reads")
	}
	for i := range c.replicas {
		t.Logf("replica %d: %.1f MiB resident early, %.1f MiB late", i+1, early[i], late[i])
		if late[i] > early[i]+maxGrowth {
			t.Errorf("replica %d grew by more than %d MiB", i+1, maxGrowth)
		}
	}
}

// medianResident watches both replicas' memory for three seconds.
func medianResident(t *testing.T, replicas [2]*process) (medians [2]float64) {
	var samples [2][]float64
	for range 15 {
		time.Sleep(200 * time.Millisecond)
		for i, p := range replicas {
			samples[i] = append(samples[i], p.resident(t))
		}
	}
	for i, s := range samples {
		slices.Sort(s)
		medians[i] = s[len(s)/2]
	}
	return medians
}

// keepStreams opens SSE streams while a replica is down. Once it is back, the hash
// sends about half of their messages to it, and these must still find their streams.
func keepStreams(t *testing.T, c *cluster, team []*client) {
	c.replicas[1].stop(t)
	var pings []func() error
	for _, member := range team {
		pings = append(pings, member.openStream(t))
	}
	c.startReplica(t, 1)
	time.Sleep(3 * time.Second) // fail_timeout, which nginx counts in whole seconds
	before := c.retried(t)
	for _, ping := range pings {
		check(t, ping())
	}
	if c.retried(t) == before {
		t.Error("no message went to the restarted replica first")
	}
}
