package replica_test

import (
	"fmt"

	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/net/replica"
)

// crate is a world of one entity.
type crate struct{ replica.Coarse }

func (c crate) AppendCoarse(dst []uint64, _ replica.ID) ([]uint64, bool) {
	return c.AppendWords(dst), true
}

// A crate moves once. It is in the first snapshot, and in none after that.
func Example() {
	var (
		sender   replica.Sender
		receiver replica.Receiver
		world    crate
	)
	world.Position = frames.Local{12.5, 205000}
	sender.Add(1)
	sender.Touch(1, 1)
	for range 2 {
		records, _ := receiver.Read(sender.Append(nil, 1163, nil, world))
		fmt.Println(len(records), "in the snapshot")
		for _, record := range records {
			state, _ := replica.ReadCoarse(record.Words)
			fmt.Println("entity", record.ID, "is at", state.Position)
		}
		sender.Ack(receiver.Ack())
	}
	// Output:
	// 1 in the snapshot
	// entity 1 is at [12.5 205000]
	// 0 in the snapshot
}
