package codec

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
)

// Form is how a value is laid out. Forms are stored by name.
type Form string

// The forms.
const (
	Bool   Form = "bool"
	Int    Form = "int"
	Uint   Form = "uint"
	Float  Form = "float"
	Bytes  Form = "bytes" // a string, or a slice of bytes
	Array  Form = "array"
	List   Form = "list"
	Option Form = "option" // a pointer
	Struct Form = "struct"
	Map    Form = "map"
)

// Schema describes a type's layout, so that what it wrote can be read after it has changed.
type Schema struct {
	Name   string   `json:"name,omitempty"` // as a field
	Form   Form     `json:"form"`
	Len    int      `json:"len,omitempty"`
	Key    *Schema  `json:"key,omitempty"` // of a map
	Elem   *Schema  `json:"elem,omitempty"`
	Fields []Schema `json:"fields,omitempty"`
}

// String gives the whole layout, so that equal strings mean equal layouts.
func (s *Schema) String() string {
	switch s.Form {
	case Array:
		return fmt.Sprintf("[%d]%s", s.Len, s.Elem)
	case List:
		return "[]" + s.Elem.String()
	case Option:
		return "*" + s.Elem.String()
	case Map:
		return fmt.Sprintf("map[%s]%s", s.Key, s.Elem)
	case Struct:
		fields := make([]string, len(s.Fields))
		for i := range s.Fields {
			fields[i] = s.Fields[i].Name + " " + s.Fields[i].String()
		}
		return "{" + strings.Join(fields, "; ") + "}"
	default:
		return string(s.Form)
	}
}

func formOf(t reflect.Type) Form {
	switch kind := t.Kind(); {
	case kind == reflect.Bool:
		return Bool
	case kind >= reflect.Int && kind <= reflect.Int64:
		return Int
	case kind >= reflect.Uint && kind <= reflect.Uint64:
		return Uint
	case kind == reflect.Float32 || kind == reflect.Float64:
		return Float
	case kind == reflect.String || kind == reflect.Slice && t.Elem().Kind() == reflect.Uint8:
		return Bytes
	case kind == reflect.Array:
		return Array
	case kind == reflect.Slice:
		return List
	case kind == reflect.Pointer:
		return Option
	case kind == reflect.Struct:
		return Struct
	case kind == reflect.Map:
		return Map
	}
	return ""
}

func describe(t reflect.Type, path string, outer []reflect.Type) (Schema, error) {
	s := Schema{Form: formOf(t)}
	if slices.Contains(outer, t) {
		return s, fmt.Errorf("%s holds its own type", path)
	}
	outer = append(outer, t)
	switch s.Form {
	case "":
		return s, fmt.Errorf("%s is a %s", path, t.Kind())
	case Array, List, Option:
		elem, err := describe(t.Elem(), path, outer)
		s.Elem = &elem
		if s.Form == Array {
			s.Len = t.Len()
		}
		return s, err
	case Map:
		if !canBeKey(t.Key()) {
			return s, fmt.Errorf("%s has keys of type %s; use whole numbers, flags or strings, or arrays or structs of those", path, t.Key())
		}
		key, err := describe(t.Key(), path, outer)
		if err != nil {
			return s, err
		}
		elem, err := describe(t.Elem(), path, outer)
		s.Key, s.Elem = &key, &elem
		return s, err
	case Struct:
		for field := range t.Fields() {
			if field.Tag.Get("sim") == "-" {
				continue
			}
			if !field.IsExported() {
				return s, fmt.Errorf("%s.%s is not exported; export it, or tag it `sim:\"-\"` to leave it out", path, field.Name)
			}
			inner, err := describe(field.Type, path+"."+field.Name, outer)
			if err != nil {
				return s, err
			}
			inner.Name = field.Name
			s.Fields = append(s.Fields, inner)
		}
	default:
	}
	return s, nil
}

// check makes sure that every element takes some input, so that reading is bounded by its length.
func (s *Schema) check() (takesInput bool, err error) {
	switch s.Form {
	case Bool, Int, Uint, Float, Bytes:
		return true, nil
	case Array, List, Option:
		if s.Elem == nil || s.Len < 0 {
			return false, errors.New("the layout is incomplete")
		}
		inner, err := s.Elem.check()
		if err == nil && !inner && s.Form != Option {
			err = errors.New("it holds a run of empty values")
		}
		return s.Form != Array || s.Len > 0, err
	case Map:
		if s.Key == nil || s.Elem == nil {
			return false, errors.New("the layout is incomplete")
		}
		keyTakesInput, err := s.Key.check()
		if err != nil {
			return false, err
		}
		if !keyTakesInput {
			return false, errors.New("it holds a map with empty keys")
		}
		_, err = s.Elem.check()
		return true, err
	case Struct:
		for i := range s.Fields {
			inner, err := s.Fields[i].check()
			if err != nil {
				return false, err
			}
			takesInput = takesInput || inner
		}
		return takesInput, nil
	}
	return false, fmt.Errorf("the layout has the unknown form %q", s.Form)
}
