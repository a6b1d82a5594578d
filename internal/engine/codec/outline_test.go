package codec

import (
	"bytes"
	"reflect"
	"testing"
)

type outlined struct {
	Flag  bool
	Grid  [2][2]int8
	Name  string
	Raw   []byte
	Bag   []struct{ Weight float32 }
	Lists [2][]uint16
	Index map[[2]int32]*struct{ Tags []string }
	None  *struct{}
	Cache []int `sim:"-"`
}

func TestATypeFromAnOutlineReadsAndWritesTheSameBytes(t *testing.T) {
	full := outlined{
		Flag: true, Grid: [2][2]int8{{1, -2}, {3, 4}}, Name: "né", Raw: []byte{0, 255}, Bag: []struct{ Weight float32 }{{0.1}},
		Lists: [2][]uint16{nil, {7}}, Index: map[[2]int32]*struct{ Tags []string }{{1, -1}: {[]string{"a"}}, {-5, 0}: nil}, None: &struct{}{},
	}
	for _, pointer := range []any{&full, new(3.5), &[]string{"x"}, &[3]bool{true}, &struct{}{}} {
		value := reflect.ValueOf(pointer)
		own, err := New(value.Type().Elem())
		if err != nil {
			t.Fatal(err)
		}
		built, err := FromOutline(Outline(own.Type))
		if err != nil {
			t.Fatalf("%s: %v", own.Type, err)
		}
		data, copied := own.Append(nil, value), reflect.New(built.Type)
		err = built.Read(data, copied)
		if err != nil || built.Schema.String() != own.Schema.String() || !bytes.Equal(built.Append(nil, copied), data) {
			t.Errorf("%s has become %s, holding %v (%v)", own.Type, built.Type, copied, err)
		}
	}
}

func FuzzFromOutline(f *testing.F) {
	outlines := Of[[]Field]()
	for _, outline := range [][]Field{
		Outline(reflect.TypeFor[outlined]()),
		{{Path: "lower", Form: Bool}},
		{{Path: "A", Form: Bool}, {Path: "B", Form: Bool}, {Path: "A", Form: Bool}},
		{{Path: "A", Form: Bool}, {Form: Bool}},
		{{Path: "[0]", Form: Bool}, {Path: "[7]", Form: Int, Size: 3}},
		{{Form: Map}, {Path: "[key]", Form: List}, {Path: "[key][]", Form: Bool}},
		{{Form: List}},
	} {
		f.Add(outlines.Append(nil, &outline))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		var outline []Field
		if outlines.Read(data, &outline) != nil {
			return
		}
		built, err := FromOutline(outline)
		if err == nil && len(Outline(built.Type)) != len(outline) {
			t.Errorf("%v gives %s", outline, built.Type)
		}
	})
}
