//go:build linux

package main

import (
	"context"
	"errors"
	"strings"
	"testing"

	"github.com/orrery/orrery/internal/game/scenario"
)

func TestTheTableHoldsMediansOfRunsByTurns(t *testing.T) {
	order, results := "", []float64{10, 4, 90, 8, 1, 2}
	rows := []comparison{
		{name: "a", work: "Broken", measure: func(context.Context, side) (float64, error) { return 0, errors.New("no display") }},
		{name: "b", work: "Timed", measure: func(_ context.Context, s side) (float64, error) {
			order += s.folder
			return results[len(order)-1], nil
		}},
	}
	var table strings.Builder
	err := writeTable(t.Context(), &table, "v1", rows, 3, [2]side{{folder: "B"}, {folder: "N"}})
	want := "| work | v1 | now | ratio |\n|---|---|---|---|\n| Broken | | | not measured |\n| Timed | 8 | 4 | 0.50 |\n"
	if order != "BNNBBN" || table.String() != want || err == nil || !strings.Contains(err.Error(), "a: no display") {
		t.Errorf("ran %s, and gave %v and\n%s", order, err, &table)
	}
}

func TestTheScenariosLoad(t *testing.T) {
	for _, file := range []string{"props.toml", "wide-ground.toml"} {
		if _, err := scenario.Load(file); err != nil {
			t.Error(err)
		}
	}
}
