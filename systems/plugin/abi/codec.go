package abi

import (
	"errors"
	"unsafe"
)

// Begin starts a message in the memory of buffer.
func Begin(buffer []byte, op Op) []byte { return append(buffer[:0], byte(op)) }

// Put appends the memory of a value, which must hold no pointer.
func Put[T any](message []byte, value T) []byte {
	return append(message, unsafe.Slice((*byte)(unsafe.Pointer(&value)), unsafe.Sizeof(value))...)
}

// PutString appends a length and that many bytes.
func PutString[S string | []byte](message []byte, s S) []byte {
	return append(Put(message, uint32(len(s))), s...)
}

// Reader takes a message apart. Past the end it gives zero values, and [Reader.Err] says so.
type Reader struct {
	rest  []byte
	short bool
}

// NewReader returns a reader at the start of a message.
func NewReader(message []byte) Reader { return Reader{rest: message} }

// Take reads what [Put] wrote. For a bool, use [Reader.Bool].
func Take[T any](r *Reader) (value T) {
	size := unsafe.Sizeof(value)
	copy(unsafe.Slice((*byte)(unsafe.Pointer(&value)), size), r.next(uint64(size)))
	return value
}

// Bool reads one byte, which is true unless it is zero.
func (r *Reader) Bool() bool { return Take[uint8](r) != 0 }

// Bytes reads what [PutString] wrote, without copying it.
func (r *Reader) Bytes() []byte { return r.next(uint64(Take[uint32](r))) }

// Text reads what [PutString] wrote.
func (r *Reader) Text() string { return string(r.Bytes()) }

// Len returns the number of bytes left.
func (r *Reader) Len() int { return len(r.rest) }

// Err reports whether anything was read past the end.
func (r *Reader) Err() error {
	if r.short {
		return errors.New("message is cut short")
	}
	return nil
}

func (r *Reader) next(n uint64) []byte {
	if n > uint64(len(r.rest)) {
		r.rest, r.short = nil, true
		return nil
	}
	b := r.rest[:n:n]
	r.rest = r.rest[n:]
	return b
}
