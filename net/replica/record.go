package replica

// ID names an entity or a frame on both sides.
type ID uint32

// Record is the state of one entity, as words that change little from one
// snapshot to the next.
type Record struct {
	ID    ID
	Exact bool // the words are an Exact's, and not a Coarse's
	Words []uint64
}

// Ack tells a Sender which snapshots have been read.
type Ack struct {
	Latest uint32 // zero before the first
	Before uint32 // bit n is set if snapshot Latest-1-n was read
}

// Has reports whether a snapshot is known to have been read.
func (a Ack) Has(sequence uint32) bool {
	return sequence == a.Latest || sequence < a.Latest && a.Before>>(a.Latest-1-sequence)&1 != 0
}

const (
	ageBits = 6
	// remembered is how many snapshots both sides keep, to take differences from.
	remembered = 1 << ageBits
	// maxWords is the longest record, and maxRecords the most in a snapshot.
	maxWords   = 256
	maxRecords = 512
)

func wordAt(words []uint64, index int) uint64 {
	if index < len(words) {
		return words[index]
	}
	return 0
}
