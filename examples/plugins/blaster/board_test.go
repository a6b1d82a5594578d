package blaster

import (
	"slices"
	"testing"
)

func TestScoresOutlastARestart(t *testing.T) {
	var before, after blaster
	before.standings = []standing{{`Ann "the" 2nd`, 3, 0}, {"Bø\n%d", 0, 12}}
	after.loadScores(before.saveScores())
	if !slices.Equal(after.standings, before.standings) {
		t.Errorf("%v have become %v", before.standings, after.standings)
	}
}
