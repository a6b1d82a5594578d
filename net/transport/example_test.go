package transport_test

import (
	"fmt"
	"time"

	"github.com/orrery/orrery/net/transport"
)

// A client and a server talk over a slow link, on a clock that the caller turns.
func Example() {
	var now time.Duration
	clock := func() time.Duration { return now }
	conditions, err := transport.ParseConditions("rtt=150ms")
	if err != nil {
		panic(err)
	}
	end, server := transport.Pair(clock)
	client := transport.NewLink(end, clock, conditions, 1)

	if err := server.Send(transport.Control, []byte("welcome")); err != nil {
		panic(err)
	}
	server.Close("the match is over")

	for ; client.Err() == nil; now += time.Second / 60 {
		for m, ok := client.Receive(); ok; m, ok = client.Receive() {
			fmt.Printf("%s, at %v\n", m.Data, m.At)
		}
	}
	fmt.Println(client.Err())
	// Output:
	// welcome, at 75ms
	// the match is over
}
