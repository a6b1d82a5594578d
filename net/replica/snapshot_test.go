package replica_test

import (
	"errors"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/orrery/orrery/net/replica"
)

// entities is a server's. Lower ids matter more.
type entities map[replica.ID][]uint64

func touch(sender *replica.Sender, id replica.ID) {
	sender.Add(id)
	sender.Touch(id, 1/float64(id))
}

func (t entities) AppendCoarse(dst []uint64, id replica.ID) ([]uint64, bool) {
	return append(dst, t[id]...), true
}

func (t entities) apply(records []replica.Record) {
	for _, record := range records {
		t[record.ID] = slices.Clone(record.Words)
	}
}

func TestAClientConvergesOverABadLink(t *testing.T) {
	const limit = 300
	for seed := range uint64(20) {
		random := rand.New(rand.NewPCG(seed, 1))
		var (
			sender   replica.Sender
			receiver = new(replica.Receiver)
			inFlight [][]byte
		)
		server, client := entities{}, entities{}
		for round := range 600 {
			for range 20 * (1 - round/300) {
				id := replica.ID(1 + random.IntN(200))
				server[id] = []uint64{random.Uint64() >> random.IntN(64) << (32 * random.IntN(2)), uint64(round), 7, 0, random.Uint64(), 0, uint64(round * 9), -uint64(round), random.Uint64() >> 60, 0, 1}[:[]int{1, 3, 10, 11, 11}[random.IntN(5)]]
				touch(&sender, id)
			}
			server[999] = []uint64{uint64(round / 7)}
			packet := sender.Append(nil, limit, []replica.Record{{ID: 999, Words: server[999]}}, server)
			if len(packet) > limit {
				t.Fatalf("a snapshot of %d bytes", len(packet))
			}
			// A third is lost, a third comes twice, and for a while nothing comes at all.
			if blackout := round > 100 && round < 200; !blackout {
				inFlight = append(inFlight, slices.Repeat([][]byte{packet}, random.IntN(3))...)
			}
			for len(inFlight) > 3 || round == 599 && len(inFlight) > 0 {
				i := random.IntN(min(2, len(inFlight)))
				records, err := receiver.Read(inFlight[i])
				if err != nil && !errors.Is(err, replica.ErrStale) {
					t.Fatal(err)
				}
				client.apply(records)
				inFlight = slices.Delete(inFlight, i, i+1)
			}
			if random.IntN(4) > 0 {
				sender.Ack(receiver.Ack())
			}
		}
		delete(server, 999)
		if delete(client, 999); !maps.EqualFunc(server, client, slices.Equal) {
			t.Fatalf("seed %d: the client differs from the server", seed)
		}
	}
}

func TestWhatSleepsCostsNothingAndWhatCreepsCostsLittle(t *testing.T) {
	var sender replica.Sender
	var receiver replica.Receiver
	server := entities{}
	exchange := func() int {
		packet := sender.Append(nil, 1163, nil, server)
		if _, err := receiver.Read(packet); err != nil {
			t.Fatal(err)
		}
		sender.Ack(receiver.Ack())
		return len(packet)
	}
	empty := exchange()
	server[1] = []uint64{1<<60 + 1, 1<<50 + 1, 1<<40 + 1}
	touch(&sender, 1)
	full := exchange()
	server[1][0]++
	touch(&sender, 1)
	if delta, asleep := exchange(), exchange(); asleep != empty || delta-empty > 4 || full-empty < 20 {
		t.Errorf("bytes: empty %d, full %d, delta %d, asleep %d", empty, full, delta, asleep)
	}
}

func TestPrioritiesShareTheRoomAndStarveNothing(t *testing.T) {
	var sender replica.Sender
	var receiver replica.Receiver
	server, updates := entities{}, map[replica.ID]int{}
	for round := range uint64(1000) {
		for id := replica.ID(1); id <= 50; id++ {
			server[id] = []uint64{round}
			touch(&sender, id)
		}
		records, err := receiver.Read(sender.Append(nil, 30, nil, server))
		if err != nil {
			t.Fatal(err)
		}
		for _, record := range records {
			updates[record.ID]++
		}
	}
	if updates[50] < 10 || updates[5] < 5*updates[50] {
		t.Errorf("entity 5 had %d updates, and entity 50 had %d", updates[5], updates[50])
	}
}

func FuzzReceiver(f *testing.F) {
	var sender replica.Sender
	var seeded replica.Receiver
	words := (&replica.Exact{}).AppendWords(nil)
	first := sender.Append(nil, 1163, []replica.Record{{ID: 1, Words: words}}, entities{})
	_, _ = seeded.Read(first)
	sender.Ack(seeded.Ack())
	touch(&sender, 2)
	f.Add(sender.Append(nil, 1163, []replica.Record{{ID: 1, Words: words}}, entities{2: replica.Coarse{}.AppendWords(nil)}))
	f.Fuzz(func(t *testing.T, data []byte) {
		receiver := new(replica.Receiver)
		_, _ = receiver.Read(first)
		before := receiver.Ack()
		records, err := receiver.Read(data)
		if err != nil && receiver.Ack() != before {
			t.Fatal("a refused snapshot was acknowledged")
		}
		for _, record := range records {
			exact, _ := replica.ReadExact(1, record.Words)
			coarse, _ := replica.ReadCoarse(record.Words)
			if local := exact.Local(); !finite(local) || !finite(coarse.State) {
				t.Fatalf("read %v and %v", local, coarse.State)
			}
		}
	})
}

func TestOnlyAddedEntitiesAreSent(t *testing.T) {
	var sender replica.Sender
	var receiver replica.Receiver
	for _, id := range []replica.ID{1, 2, 1000} {
		touch(&sender, id)
	}
	sender.Remove(1)
	sender.Remove(1000)
	sender.Touch(1000, 1)
	sender.Touch(3, 1)
	if records, err := receiver.Read(sender.Append(nil, 1163, nil, entities{})); err != nil || len(records) != 1 || records[0].ID != 2 {
		t.Errorf("sent %v, %v", records, err)
	}
}

func TestSteadyMotionTakesUnderThreeBytesInAnyOrderOfPriority(t *testing.T) {
	const count = 100
	var sender replica.Sender
	var receiver replica.Receiver
	server, client, random := entities{}, entities{}, rand.New(rand.NewPCG(2, 3))
	var packet []byte
	for round := range 20 {
		for id := replica.ID(1); id <= count; id++ {
			state := replica.Coarse{Reach: 3}
			state.Velocity[0], state.Spin = float64(id), 1.0/8
			state.State = state.After(float64(round) / 20)
			server[id] = state.AppendWords(nil)
			sender.Add(id)
			sender.Touch(id, 1+random.Float64())
		}
		packet = sender.Append(nil, 1163, nil, server)
		records, err := receiver.Read(packet)
		if err != nil {
			t.Fatal(err)
		}
		client.apply(records)
		sender.Ack(receiver.Ack())
	}
	if !maps.EqualFunc(server, client, slices.Equal) || len(packet) > 3*count {
		t.Errorf("%d bodies take %d bytes, or differ from the server's", count, len(packet))
	}
}

func TestALargeRecordIsNotStarvedByManySmallOnes(t *testing.T) {
	const large = 100
	var sender replica.Sender
	var receiver replica.Receiver
	server, random, updates := entities{}, rand.New(rand.NewPCG(4, 5)), 0
	for round := range uint64(200) {
		for id := replica.ID(1); id <= large; id++ {
			server[id] = []uint64{round}
			sender.Add(id)
			sender.Touch(id, 1)
		}
		server[large] = []uint64{random.Uint64(), random.Uint64(), random.Uint64(), random.Uint64(), random.Uint64()}
		records, err := receiver.Read(sender.Append(nil, 64, nil, server))
		if err != nil {
			t.Fatal(err)
		}
		sender.Ack(receiver.Ack())
		if slices.ContainsFunc(records, func(r replica.Record) bool { return r.ID == large }) {
			updates++
		}
	}
	if updates < 20 {
		t.Errorf("it went in %d of 200 snapshots", updates)
	}
}
