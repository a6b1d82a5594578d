package codec

import (
	"fmt"
	"reflect"
	"strings"
)

// Field is one number or flag in a value's own memory.
type Field struct {
	Path         string // as in "Held.X" or "Doors[2]"
	Form         Form
	Offset, Size int // bytes
}

// Fields lists a type's numbers and flags. It leaves out what does not travel, and what lies behind a pointer.
func Fields(t reflect.Type) []Field { return appendFields(nil, t, "", 0, false) }

func appendFields(dst []Field, t reflect.Type, path string, offset int, deep bool) []Field {
	form := formOf(t)
	itself := Field{strings.TrimPrefix(path, "."), form, offset, int(t.Size())}
	switch {
	case itself.isNumber(), deep && form == Bytes:
		dst = append(dst, itself)
	case form == Array:
		for i := range t.Len() {
			dst = appendFields(dst, t.Elem(), fmt.Sprintf("%s[%d]", path, i), offset+i*int(t.Elem().Size()), deep)
		}
	case form == Struct:
		for field := range t.Fields() {
			if field.IsExported() && field.Tag.Get("sim") != "-" {
				dst = appendFields(dst, field.Type, path+"."+field.Name, offset+int(field.Offset), deep)
			}
		}
	case deep && form != "":
		dst = append(dst, itself)
		if form == Map {
			dst = appendFields(dst, t.Key(), path+keyStep, 0, deep)
		}
		dst = appendFields(dst, t.Elem(), path+elemStep, 0, deep)
	}
	return dst
}

func (f Field) isNumber() bool {
	return f.Form == Bool || f.Form == Int || f.Form == Uint || f.Form == Float
}

// Of returns the field's part of a value's memory.
func (f Field) Of(memory []byte) []byte { return memory[f.Offset:][:f.Size] }

// Fits reports whether the field is one that Fields could list for a type of a size.
func (f Field) Fits(size int) bool {
	wide := f.Size == 4 || f.Size == 8
	switch {
	case f.Offset < 0 || f.Offset > size-f.Size:
		return false
	case f.Form == Int || f.Form == Uint:
		return wide || f.Size == 1 || f.Size == 2
	}
	return f.Form == Float && wide || f.Form == Bool && f.Size == 1
}

// Type names the field's type, as in "uint16" or "list".
func (f Field) Type() string {
	if f.Form == Bool || !f.isNumber() {
		return string(f.Form)
	}
	return fmt.Sprint(f.Form, 8*f.Size)
}
