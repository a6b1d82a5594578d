package codec

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
)

// node is a Schema tied to a Go type. What the type has no place for is read and passed over.
type node struct {
	form    Form
	length  int
	skip    bool
	convert bool   // the type has another form
	boxed   bool   // the type is a pointer to what was written
	field   int    // in the struct around it
	inner   []node // of a map: its element, and then its key
	leaves  []leaf // nil unless it is only numbers and flags, each in the form of its type
}

// binder ties schemas to types, and notes what finds no place.
type binder struct {
	unplaced []string
}

func (b *binder) lose(path string) {
	b.unplaced = append(b.unplaced, strings.TrimPrefix(path, "."))
}

// bind ties a schema to a type. The path leads to it, for notes.
func (b *binder) bind(s *Schema, t reflect.Type, path string) node {
	n := node{form: s.Form, length: s.Len}
	if s.Form != Option && t.Kind() == reflect.Pointer {
		n.boxed = true
		t = t.Elem()
	}
	if !converts(s, t) {
		b.lose(path)
		return passOver(s)
	}
	n.convert = formOf(t) != s.Form
	switch s.Form {
	case Option:
		if !n.convert {
			t = t.Elem()
		}
		n.inner = []node{b.bind(s.Elem, t, path)}
	case Array, List:
		if s.Form == Array && t.Kind() == reflect.Array && t.Len() < s.Len {
			b.lose(fmt.Sprintf("%s[%d:]", path, t.Len()))
		}
		n.inner = []node{b.bind(s.Elem, t.Elem(), path+"[]")}
	case Map:
		n.inner = []node{b.bind(s.Elem, t.Elem(), path+"[]"), b.bind(s.Key, t.Key(), path+"[key]")}
	case Struct:
		n.inner = b.bindFields(s, t, path)
	default:
	}
	n.leaves = flatten(&n, t)
	return n
}

// converts reports whether a type can take what was written in a layout, leaving aside what is inside both.
func converts(s *Schema, t reflect.Type) bool {
	switch s.Form {
	case Bool, Int, Uint, Float:
		return slices.Contains([]Form{Bool, Int, Uint, Float}, formOf(t))
	case Array, List:
		return t.Kind() == reflect.Array || t.Kind() == reflect.Slice
	case Option:
		return true
	case Map:
		return t.Kind() == reflect.Map && converts(s.Key, t.Key())
	default:
		return formOf(t) == s.Form
	}
}

func (b *binder) bindFields(s *Schema, t reflect.Type, path string) []node {
	places := placesOf(s, t)
	nodes := make([]node, len(s.Fields))
	for i := range s.Fields {
		written := &s.Fields[i]
		field, found := places[written.Name]
		if !found {
			b.lose(path + "." + written.Name)
			nodes[i] = passOver(written)
			continue
		}
		nodes[i] = b.bind(written, field.Type, path+"."+written.Name)
		nodes[i].field = field.Index[0]
	}
	return nodes
}

// placesOf gives the field of a struct that takes each written field, by the name that it was written under.
// A field that was renamed comes before a new one that has taken its old name.
func placesOf(s *Schema, t reflect.Type) map[string]reflect.StructField {
	written := map[string]bool{}
	for i := range s.Fields {
		written[s.Fields[i].Name] = true
	}
	places := map[string]reflect.StructField{}
	for field := range t.Fields() {
		if !field.IsExported() || field.Tag.Get("sim") == "-" {
			continue
		}
		if written[field.Name] {
			if _, taken := places[field.Name]; !taken {
				places[field.Name] = field
			}
			continue
		}
		for former := range strings.SplitSeq(field.Tag.Get("was"), ",") {
			former = strings.TrimSpace(former)
			if written[former] {
				places[former] = field
				break
			}
		}
	}
	return places
}

// passOver returns the node that reads a layout and keeps nothing.
func passOver(s *Schema) node {
	n := node{form: s.Form, length: s.Len, skip: true}
	switch s.Form {
	case Array, List, Option:
		n.inner = []node{passOver(s.Elem)}
	case Map:
		n.inner = []node{passOver(s.Elem), passOver(s.Key)}
	case Struct:
		for i := range s.Fields {
			n.inner = append(n.inner, passOver(&s.Fields[i]))
		}
	default:
	}
	return n
}
