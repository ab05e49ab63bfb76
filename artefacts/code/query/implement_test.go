package query

import (
	"testing"
)

func TestLikeInterfacesAndTypesArePairedInLinearTime(t *testing.T) {
	for _, c := range []struct{ interfaces, types, want int }{{3, 500, 1500}, {500, maxAlike, 500 * maxAlike}, {500, 500, 500 * maxAlike}} {
		var interfaces, types []Node
		for i := range Node(500) {
			interfaces, types = append(interfaces, 2*i), append(types, 2*i+1)
		}
		got, neighbours := 0, 0
		for n, other := range pairs(interfaces[:c.interfaces], types[:c.types]) {
			if got++; other == n+1 {
				neighbours++
			}
		}
		if got != c.want || neighbours != min(c.interfaces, c.types) {
			t.Errorf("%+v: %d pairs, %d of them neighbours", c, got, neighbours)
		}
	}
}
