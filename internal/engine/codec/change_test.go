package codec_test

import (
	"bytes"
	"errors"
	"math"
	"reflect"
	"slices"
	"testing"

	"github.com/orrery/orrery/internal/engine/codec"
)

// readerOf writes a value, and returns its bytes and the codec that reads them as another type.
func readerOf(t *testing.T, written any, as reflect.Type) (*codec.Codec, []byte) {
	t.Helper()
	pointer := reflect.New(reflect.TypeOf(written))
	pointer.Elem().Set(reflect.ValueOf(written))
	writer, err := codec.New(pointer.Type().Elem())
	if err != nil {
		t.Fatal(err)
	}
	reader, err := codec.New(as)
	if err == nil {
		reader, err = reader.From(writer.Schema)
	}
	if err != nil {
		t.Fatal(err)
	}
	return reader, writer.Append(nil, pointer)
}

func TestAMapIsWrittenInTheOrderOfItsKeys(t *testing.T) {
	c := codec.Of[map[int]uint8]()
	for range 20 {
		value := map[int]uint8{2: 20, -1: 10, 3: 30}
		if got := c.Append(nil, &value); !bytes.Equal(got, []byte{4, 1, 10, 4, 20, 6, 30}) {
			t.Fatalf("wrote %v", got)
		}
	}
	var got map[int]uint8
	if c.Read([]byte{3, 1, 10, 1, 11}, &got) == nil {
		t.Error("one key was taken twice")
	}
	if err := c.Read(c.Append(nil, &map[int]uint8{}), &got); err != nil || got == nil {
		t.Errorf("an empty map came back as %#v: %v", got, err)
	}
}

func TestAValueIsConvertedWhereItFits(t *testing.T) {
	type purse struct{ Coins int }
	type renamed struct {
		Coins int     // new, under the old name
		Gold  float64 `was:"Money, Coins"`
	}
	for _, c := range [][2]any{
		{1000, 1000.0}, {-1000.0, int16(-1000)}, {uint8(200), 200}, {200, uint8(200)}, {true, 1}, {1.0, true},
		{0.1, float32(0.1)}, {uint64(1 << 63), float32(1 << 63)}, {math.Copysign(0, -1), uint(0)},
		{[2]int{1, 2}, []float64{1, 2}}, {[]int{1, 2}, [3]int{1, 2, 0}}, {7, new(7.0)}, {new(7), 7.0},
		{map[int]purse{3: {4}}, map[uint8]renamed{3: {Gold: 4}}}, {renamed{1, 2}, renamed{1, 2}},
	} {
		reader, data := readerOf(t, c[0], reflect.TypeOf(c[1]))
		got := reflect.New(reader.Type)
		err := reader.Read(data, got)
		if err != nil || !reflect.DeepEqual(got.Elem().Interface(), c[1]) || len(reader.Unplaced()) > 0 {
			t.Errorf("%#v became %#v, without %q: %v", c[0], got.Elem(), reader.Unplaced(), err)
		}
	}
}

func TestAValueThatDoesNotFitIsRefusedByName(t *testing.T) {
	type slot[T any] struct{ Count T }
	type bag[T any] struct{ Slots []slot[T] }
	for _, c := range []struct {
		written, as any
		says        string
	}{
		{bag[float64]{[]slot[float64]{{1}, {2.5}}}, bag[int]{}, "Slots[1].Count holds 2.5, which does not fit its type, int"},
		{map[string]int{"ore": 300}, map[string]uint8{}, `["ore"] holds 300, which does not fit its type, uint8`},
		{-1, uint(0), "it holds -1, which does not fit its type, uint"},
		{1<<53 + 1, 0.0, "it holds 9007199254740993, which does not fit its type, float64"},
		{1<<24 + 1, float32(0), "it holds 16777217, which does not fit its type, float32"},
		{1e39, float32(0), "it holds 1e+39, which does not fit its type, float32"},
		{float64(1 << 63), 0, "it holds 9.223372036854776e+18, which does not fit its type, int"},
		{2, false, "it holds 2, which does not fit its type, bool"},
		{math.NaN(), 0, "it is NaN, which is not a finite number"},
		{[]int{1, 2}, [1]int{}, "it holds 2 elements, which does not fit its type, [1]int"},
	} {
		reader, data := readerOf(t, c.written, reflect.TypeOf(c.as))
		err := reader.Read(data, reflect.New(reader.Type))
		if !errors.Is(err, codec.ErrMalformed) || err.Error() != c.says {
			t.Errorf("want %q, got %v", c.says, err)
		}
		if err := reader.Lenient().Read(data, reflect.New(reader.Type)); err != nil {
			t.Errorf("a lenient reader says %v", err)
		}
	}
}

func TestWhatHasNoPlaceIsListed(t *testing.T) {
	type later struct {
		Name  int
		Pair  [1]part
		Parts []struct{ Size float64 }
		Level int32
	}
	reader, data := readerOf(t, whole{Name: "Zoë", Level: 3, Bag: map[string]part{"a": {}}}, reflect.TypeFor[later]())
	want := []string{"Count", "Share", "Name", "Data", "Pair[1:]", "Parts[].Flag", "Parts[].Small", "Spare", "Bag", "Seen"}
	if !slices.Equal(reader.Unplaced(), want) {
		t.Errorf("listed %q", reader.Unplaced())
	}
	var got later
	if err := reader.Read(data, reflect.ValueOf(&got)); err != nil || got.Level != 3 {
		t.Errorf("read %+v: %v", got, err)
	}
}
