package wire_test

import (
	"math"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/orrery/orrery/internal/game"
	"github.com/orrery/orrery/internal/game/scenario"
	"github.com/orrery/orrery/internal/game/terrain"
	"github.com/orrery/orrery/internal/wire"
	"github.com/orrery/orrery/net/replica"
)

func sampleInputs() wire.Inputs {
	return wire.Inputs{
		Tick: 1 << 33, Ack: replica.Ack{Latest: 9, Before: 5}, Stamp: 77, Lapses: 4, Spawns: 1, SpawnLimit: 2, ChunkLimit: 3,
		Inputs: []game.Input{{X: -127, Y: 5, Roll: 127, Boost: true, Jumps: 15}, {Brake: true, Uses: 3, Travels: 1}},
	}
}

func sampleHeader() wire.Header {
	return wire.Header{Tick: 1 << 33, WorstInput: 8, Early: -3, LateInputs: 4, Lapses: 2, Echo: 5, Held: time.Millisecond, TickTime: time.Second, Spawns: 6, Chunks: 7}
}

func sampleSpawn(size float64) []byte {
	def := game.Def{ID: 4, Kind: game.KindShip, Name: "Kestrel", Prop: scenario.Ball, Size: size, Detail: &game.Detail{Tiles: "#S#"}}
	return wire.AppendSpawn(nil, def, 99, replica.Coarse{Frame: 2}.AppendWords(nil))
}

func TestMessagesComeBackAsSent(t *testing.T) {
	if got, err := wire.ReadInputs(sampleInputs().Append(nil), new([wire.RepeatedInputs]game.Input)); err != nil || !reflect.DeepEqual(got, sampleInputs()) {
		t.Errorf("inputs: %+v, %v", got, err)
	}
	if got, rest, err := wire.ReadHeader(append(sampleHeader().Append(nil), 42)); err != nil || got != sampleHeader() || len(rest) != 1 {
		t.Errorf("header: %+v, %v", got, err)
	}
	chunk := wire.Chunk{Key: game.GroundKey{Frame: 3, Key: terrain.Key{X: -5, Y: 3203}}, Data: []byte{1, 2}}
	if got, err := wire.ReadChunk(chunk.Append(nil)); err != nil || !reflect.DeepEqual(got, chunk) {
		t.Errorf("chunk: %+v, %v", got, err)
	}
	spawn, rest, err := wire.ReadSpawn(wire.AppendGone(sampleSpawn(0.8), 5))
	if want := (game.Def{ID: 4, Kind: game.KindShip, Name: "Kestrel", Prop: scenario.Ball, Size: 0.8}); err != nil || spawn.Def != want || spawn.Tick != 99 || spawn.State.Frame != 2 {
		t.Errorf("spawn: %+v, %v", spawn, err)
	}
	if detail, err := wire.ReadDetail(spawn.Detail); err != nil || detail.Tiles != "#S#" {
		t.Errorf("detail: %+v, %v", detail, err)
	}
	if gone, rest, err := wire.ReadSpawn(rest); err != nil || !gone.Gone || gone.Def.ID != 5 || len(rest) != 0 {
		t.Errorf("gone: %+v, %v", gone, err)
	}
}

func TestBadMessagesAreRefused(t *testing.T) {
	if _, _, err := wire.ReadSpawn(sampleSpawn(math.NaN())); err == nil {
		t.Error("a size of NaN was read")
	}
	tooMany := sampleInputs()
	tooMany.Inputs = make([]game.Input, wire.RepeatedInputs+1)
	if _, err := wire.ReadInputs(tooMany.Append(nil), new([wire.RepeatedInputs]game.Input)); err == nil {
		t.Error("too many inputs were read")
	}
	if _, err := wire.ReadRequest(wire.Request{Hello: &wire.Hello{Name: strings.Repeat("x", wire.MaxRequest)}}.Encode()); err == nil {
		t.Error("an oversized hello was read")
	}
	if _, err := wire.ReadNotice(wire.Notice{Welcome: &wire.Welcome{Pawn: 1}}.Encode()); err == nil {
		t.Error("a tick rate of zero was read")
	}
	whole := sampleSpawn(1)
	for size := range whole {
		if _, _, err := wire.ReadSpawn(whole[:size]); err == nil {
			t.Errorf("a spawn cut to %d bytes was read", size)
		}
	}
}

func FuzzReaders(f *testing.F) {
	for _, seed := range [][]byte{
		sampleInputs().Append(nil), sampleHeader().Append(nil), sampleSpawn(1), []byte(`{"Tiles":"#D.S/"}`),
		wire.Request{Hello: &wire.Hello{Protocol: 1}}.Encode(), wire.Notice{Welcome: &wire.Welcome{Rate: 60, Pawn: 1}}.Encode(),
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		var first, second [wire.RepeatedInputs]game.Input
		if in, err := wire.ReadInputs(data, &first); err == nil {
			if again, err := wire.ReadInputs(in.Append(nil), &second); err != nil || !reflect.DeepEqual(in, again) {
				t.Fatalf("inputs %+v came back as %+v, %v", in, again, err)
			}
		}
		if header, _, err := wire.ReadHeader(data); err == nil {
			if again, _, err := wire.ReadHeader(header.Append(nil)); err != nil || again != header {
				t.Fatalf("header %+v came back as %+v, %v", header, again, err)
			}
		}
		if spawn, rest, err := wire.ReadSpawn(data); err == nil && (len(rest) >= len(data) || math.IsNaN(spawn.Def.Size)) {
			t.Fatalf("read the spawn %+v", spawn)
		}
		if detail, err := wire.ReadDetail(data); err == nil {
			game.NewHull(detail.Tiles)
		}
		_, _ = wire.ReadChunk(data)
		_, _ = wire.ReadRequest(data)
		_, _ = wire.ReadNotice(data)
	})
}
