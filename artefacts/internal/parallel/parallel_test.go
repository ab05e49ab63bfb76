package parallel

import (
	"slices"
	"testing"
)

func TestEachVisitsEachItemOnce(t *testing.T) {
	visits := make([]int, 3)
	Each([]int{0, 1, 2}, func(i int) { visits[i]++ })
	if !slices.Equal(visits, []int{1, 1, 1}) {
		t.Errorf("got %v", visits)
	}
}

func TestEachPassesAPanicOn(t *testing.T) {
	defer func() {
		if cause := recover(); cause != "fault" {
			t.Errorf("got %v", cause)
		}
	}()
	Each([]int{0}, func(int) { panic("fault") })
}
