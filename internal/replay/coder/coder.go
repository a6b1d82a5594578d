// Package coder turns values into bytes and back with one description of their
// layout, so that a format's writer and its reader cannot drift apart.
package coder

import (
	"encoding/binary"
	"errors"
	"math"
	"math/bits"
)

// ErrMalformed is data that ends early, or holds a value out of range.
var ErrMalformed = errors.New("a value is cut short or out of range")

// Coder writes values, or reads into them. After a fault it reads zeros.
type Coder struct {
	Data    []byte // what has been written, or what is left to read
	reading bool
	bad     bool
}

// Writer returns a Coder that appends to dst.
func Writer(dst []byte) *Coder { return &Coder{Data: dst} }

// Reader returns a Coder that reads data.
func Reader(data []byte) *Coder { return &Coder{Data: data, reading: true} }

// More reports whether there is sound data left to read.
func (c *Coder) More() bool { return len(c.Data) > 0 && !c.bad }

// Require makes it a fault to have read something of which ok is false.
func (c *Coder) Require(ok bool) { c.bad = c.bad || c.reading && !ok }

// Err returns ErrMalformed after a fault.
func (c *Coder) Err() error {
	if c.bad {
		return ErrMalformed
	}
	return nil
}

func (c *Coder) number(value uint64) uint64 {
	if !c.reading {
		c.Data = binary.AppendUvarint(c.Data, value)
		return value
	}
	value, size := binary.Uvarint(c.Data)
	if c.Require(size > 0); c.bad {
		return 0
	}
	c.Data = c.Data[size:]
	return value
}

// Uint codes unsigned numbers, in fewer bytes the smaller they are.
func Uint[T ~uint8 | ~uint16 | ~uint32 | ~uint64](c *Coder, values ...*T) {
	for _, value := range values {
		number := c.number(uint64(*value))
		*value = T(number)
		c.Require(uint64(*value) == number)
	}
}

// Int codes signed numbers.
func Int[T ~int | ~int32 | ~int64](c *Coder, values ...*T) {
	for _, value := range values {
		zigzag := c.number(uint64(*value)<<1 ^ uint64(int64(*value)>>63))
		number := int64(zigzag>>1) ^ -int64(zigzag&1)
		*value = T(number)
		c.Require(int64(*value) == number)
	}
}

// Float codes finite numbers to the bit. Round ones take fewer bytes.
func (c *Coder) Float(values ...*float64) {
	for _, value := range values {
		*value = math.Float64frombits(bits.ReverseBytes64(c.number(bits.ReverseBytes64(math.Float64bits(*value)))))
		c.Require(math.Abs(*value) <= math.MaxFloat64)
	}
}

// Bool codes flags.
func (c *Coder) Bool(values ...*bool) {
	for _, value := range values {
		var number uint64
		if *value {
			number = 1
		}
		*value = c.number(number) != 0
	}
}

// Bytes codes a run of bytes. What it reads is part of Data, and nil if empty.
func (c *Coder) Bytes(value *[]byte) {
	size := c.number(uint64(len(*value)))
	if !c.reading {
		c.Data = append(c.Data, *value...)
		return
	}
	c.Require(size <= uint64(len(c.Data)))
	if *value = nil; !c.bad && size > 0 {
		*value, c.Data = c.Data[:size:size], c.Data[size:]
	}
}

// Text codes a string.
func (c *Coder) Text(value *string) {
	data := []byte(*value)
	if c.Bytes(&data); c.reading {
		*value = string(data)
	}
}

// List codes a slice of at most some length, given how to code one element.
func List[T any](c *Coder, list *[]T, most int, each func(*T)) {
	count := c.number(uint64(len(*list)))
	if !c.reading {
		for i := range *list {
			each(&(*list)[i])
		}
		return
	}
	c.Require(count <= uint64(most))
	// It grows as elements are read, so a false count allocates nothing.
	for *list = nil; count > 0 && !c.bad; count-- {
		var zero T
		*list = append(*list, zero)
		each(&(*list)[len(*list)-1])
	}
}

// Reading reports whether values are being read.
func (c *Coder) Reading() bool { return c.reading }
