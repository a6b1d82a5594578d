package assets_test

import (
	"fmt"
	"strings"

	"github.com/orrery/orrery/assets"
)

func ExampleScenario() {
	text, found := assets.Scenario("sandbox")
	comment, _, _ := strings.Cut(string(text), "\n")
	fmt.Println(found, comment)
	// Output: true # A small moon, a shuttle and things to push about.
}
