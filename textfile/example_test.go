package textfile_test

import (
	"fmt"

	"github.com/orrery/orrery/textfile"
)

func Example() {
	type race struct {
		Laps uint8 `toml:"laps"`
	}
	load := func(text string) error {
		root, err := textfile.Parse("race.toml", []byte(text))
		if err != nil {
			return err
		}
		r := race{Laps: 3}
		if err := textfile.Decode(root, &r); err != nil {
			return err
		}
		if r.Laps == 0 {
			return root.At("laps").Errorf("a race needs a lap")
		}
		return nil
	}
	for _, text := range []string{"Laps = 5", "lasp = 5", "laps = 300", "# practice\nlaps = 0"} {
		fmt.Println(load(text))
	}
	// Output:
	// <nil>
	// race.toml:1: unknown key "lasp"; did you mean "laps"?
	// race.toml:1: laps must be from 0 to 255, not 300
	// race.toml:2: a race needs a lap
}
