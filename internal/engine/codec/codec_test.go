package codec_test

import (
	"bytes"
	"math"
	"reflect"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/orrery/orrery/internal/engine/codec"
)

type part struct {
	Flag  bool
	Small int8
	Size  float64
}

type whole struct {
	Count uint64
	Level int32
	Share float32
	Name  string
	Data  []byte
	Pair  [2]part
	Parts []part
	Spare *part
	Bag   map[string]part
	Seen  map[[2]int8]struct{}
}

func TestBytesAndWordsLoseNothing(t *testing.T) {
	c := codec.Of[whole]()
	rapid.Check(t, func(t *rapid.T) {
		sent := rapid.Make[whole]().Draw(t, "value")
		var fromBytes, fromWords whole
		if err := c.Read(c.Append(nil, &sent), &fromBytes); err != nil {
			t.Fatal(err)
		}
		if err := c.ReadWords(c.AppendWords(nil, reflect.ValueOf(&sent)), reflect.ValueOf(&fromWords)); err != nil {
			t.Fatal(err)
		}
		for _, got := range []*whole{&sent, &fromBytes, &fromWords} {
			got.Data, got.Parts = append([]byte(nil), got.Data...), append([]part(nil), got.Parts...) // empty and nil are one
			if !reflect.DeepEqual(got, &sent) {
				t.Fatalf("read %+v", got)
			}
		}
	})
}

func TestAChangedTypeReadsItsOldFieldsByName(t *testing.T) {
	type later struct {
		Added string
		Size  float64
		Small int64
	}
	reader, err := codec.Of[later]().From(codec.Of[part]().Schema)
	if err != nil {
		t.Fatal(err)
	}
	got := later{Added: "kept"}
	if err := reader.Read(codec.Of[part]().Append(nil, &part{true, -7, 0.1}), reflect.ValueOf(&got)); err != nil || got != (later{"kept", 0.1, -7}) {
		t.Errorf("read %+v: %v", got, err)
	}
}

func TestBadDataAndTypesAreRefused(t *testing.T) {
	c := codec.Of[part]()
	good := c.Append(nil, &part{true, 1, 2})
	for name, data := range map[string][]byte{
		"cut short": good[:len(good)-1], "too long": append(bytes.Clone(good), 0), "not finite": c.Append(nil, &part{Size: math.NaN()}),
		"out of range": codec.Of[[3]uint16]().Append(nil, &[3]uint16{1, 999, 0}),
	} {
		if c.Read(data, &part{}) == nil {
			t.Errorf("data that is %s was read", name)
		}
	}
	if _, err := codec.New(reflect.TypeFor[struct{ Scores map[float64]int }]()); err == nil || !strings.Contains(err.Error(), "Scores") {
		t.Errorf("a map with fractions for keys gives %v", err)
	}
}

func FuzzRead(f *testing.F) {
	c := codec.Of[whole]()
	f.Add(c.Append(nil, &whole{Count: 1 << 40, Name: "Zoë", Parts: []part{{true, -1, 0.5}}, Spare: &part{}}))
	f.Fuzz(func(t *testing.T, data []byte) {
		var first, second whole
		if c.Read(data, &first) != nil {
			return
		}
		again := c.Append(nil, &first)
		if err := c.Read(again, &second); err != nil || !bytes.Equal(c.Append(nil, &second), again) || len(first.Parts) > len(data) {
			t.Errorf("%+v came back as %+v: %v", first, second, err)
		}
	})
}
