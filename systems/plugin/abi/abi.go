package abi

// Version changes whenever a plugin built before would misread a message.
const Version uint32 = 1

// Guest gives a plugin one message. The reply is good until the next.
type Guest func(message []byte) (reply []byte)

// Worker is a Guest as its host holds it, wherever it runs. A call fails if the plugin panics or passes a limit.
type Worker interface {
	Call(message []byte) (reply []byte, err error)
	Close()
}

// Host answers a plugin's request into reply, and returns the length of the answer.
type Host func(request, reply []byte) int

// The names by which a WebAssembly plugin and its host find each other.
const (
	Module  = "orrery"
	Call    = "orrery_call" // export: (message length) -> reply address<<32 | reply length
	Receive = "receive"     // import: (address, length) copies the message in
	Request = "request"     // import: a [Host], with each slice as an address and a length
)

// Op says what a message asks for. Each constant's comment gives the fields, then the reply. An error is a
// string, empty for success; an id is a uint64 that the plugin chooses.
type Op uint8

// Messages to a plugin. All but Describe have a [Clock] before their fields.
const (
	Describe Op = iota + 1 // -> Version, name, version, and true if it takes Restore
	Enable                 // side, handover -> error
	Disable                //
	Save                   // -> handover
	Invoke                 // id, what that callback takes -> what it returns
	Restore                // component name, shape, entity, value as a string
)

// Requests to the host.
const (
	AddSystem  Op = iota + 32 // id, name, description, phase, predicted, relation, target -> error
	SystemName                // id -> name
	SetEnabled                // name, on -> exists
	Subscribe                 // id, event
	StartTimer                // id, nanoseconds, periodic
	SetPolicy                 // id, or 0 for none
	Release                   // id of a system, a subscription or a timer
	Bind                      // component name, shape -> error
	Get                       // component name, entity -> found, value
	OpenScan                  // id, count, component names
	NextChunk                 // id -> count as uint64, entities, each column padded to 8 bytes
	CloseScan                 // id; like NextChunk, it is given the reply buffer that holds the last chunk
	Alive                     // entities -> a byte for each
	Spawn                     // kind, motion -> error, entity
	Despawn                   // entity
	Push                      // entity, change of velocity
	SetGravity                // frame, gravity
	Draw                      // frame, entity, from, to, radius, colour, label
	Log                       // text

	// A field in angle brackets is a string that holds a value in the engine's own encoding.
	// An answer that fills the reply buffer may be cut short, and is to be asked for again with a larger one.
	Declare   // name, sharing, shape, size, <outline> -> error
	Open      // alias, component name, size, <fields> -> error; the alias then names the component in that layout
	Set       // alias, entity, value as a string
	Remove    // alias, entity
	OpenEach  // as OpenScan, for the entities that the rules move here, in the same order on every side
	AddAction // <action> -> error
	Input     // entity, action name -> held, pressed, aim
	Create    // entity on whose behalf, motion, <kind> -> error, entity
	Inspect   // entity -> shared id, simulated, kind, name
	Find      // shared id -> entity
	Players   // -> for each: name, pawn, self
	Cast      // entity, from, to -> found, entity, point, normal
	Hits      // -> each hit
	Convert   // motion, frame -> found, motion
	Listen    // id, message name; the callback takes the sender's name and pawn, and the data
	Send      // message name, player's name or none, data -> error
	Show      // <panel>

	// As Open, for a type that is not plain data. Get and Set then carry <value>, and a chunk holds no column for it.
	OpenEncoded // alias, name, whether it is a global, <outline> -> error
)

// Event identifies one of the typed events.
type Event uint8

// The events.
const (
	FrameCreated Event = iota + 1
	FrameReleasing
	FrameShifted
	Crossed
	Arrived
	Joined
)

// Clock is the counts of the host's entity store, which a plugin's own components follow.
type Clock struct{ Flushes, Removed uint64 }
