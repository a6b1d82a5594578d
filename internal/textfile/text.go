// Package textfile reads TOML as people save and type it, for scenarios and
// settings alike, and reports each fault with its file, line and cause.
//
// Read loads a file, Parse turns it into a tree of Values that know their
// lines, and Value.Decode fills a struct from that tree.
package textfile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
)

// Limits on any one file.
const (
	MaxSize    = 8 << 20 // bytes
	MaxValues  = 1_000_000
	MaxNesting = 8 // of tables and lists
)

// Error is a fault in what the user supplied, as opposed to a failure of the program.
type Error struct {
	File  string // empty for text that came from no file
	Line  int    // from 1; zero if the fault has no line
	Cause error
}

func (e *Error) Error() string {
	switch {
	case e.File == "":
		return e.Cause.Error()
	case e.Line == 0:
		return fmt.Sprintf("%s: %v", e.File, e.Cause)
	}
	return fmt.Sprintf("%s:%d: %v", e.File, e.Line, e.Cause)
}

func (e *Error) Unwrap() error { return e.Cause }

// Errorf returns an *Error.
func Errorf(file string, line int, format string, args ...any) error {
	return &Error{File: file, Line: line, Cause: fmt.Errorf(format, args...)}
}

// Read returns a file's bytes. It stops just past MaxSize, which Parse then refuses.
func Read(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, readError(path, err)
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, MaxSize+1))
	if err != nil {
		return nil, readError(path, err)
	}
	return data, nil
}

func readError(path string, err error) error {
	if inner, ok := errors.AsType[*fs.PathError](err); ok {
		err = inner.Err
	}
	return &Error{File: path, Cause: err}
}

// plainText returns data as UTF-8 with no byte-order mark, and with \n ending each line.
func plainText(name string, data []byte) ([]byte, error) {
	if len(data) > MaxSize {
		return nil, Errorf(name, 0, "the file is larger than the limit of %d MiB", MaxSize>>20)
	}
	if order, ok := utf16Order(data); ok {
		if len(data)%2 != 0 {
			return nil, Errorf(name, 0, "the UTF-16 text ends in half a character")
		}
		var err error
		if data, err = unicode.UTF16(order, unicode.IgnoreBOM).NewDecoder().Bytes(data); err != nil {
			return nil, &Error{File: name, Cause: err}
		}
	}
	data = bytes.TrimLeft(data, "\ufeff")
	data = []byte(strings.NewReplacer(
		"\r\r\n", "\n", "\r\n", "\n", "\r", "\n",
		"\u00a0", " ", "\u202f", " ", // no-break spaces come with text copied from a web page
	).Replace(string(data)))
	line := 0
	for text := range bytes.Lines(data) {
		line++
		if !utf8.Valid(text) || bytes.IndexByte(text, 0) >= 0 {
			return nil, Errorf(name, line, "this is not UTF-8 or UTF-16 text; save the file as UTF-8")
		}
	}
	return data, nil
}

// utf16Order goes by the byte-order mark or, as TOML opens with an ASCII character, by its zero byte.
func utf16Order(data []byte) (unicode.Endianness, bool) {
	if len(data) < 2 {
		return unicode.LittleEndian, false
	}
	if a, b := data[0], data[1]; a == 0xFE && b == 0xFF || a == 0 && b != 0 {
		return unicode.BigEndian, true
	}
	return unicode.LittleEndian, data[0] == 0xFF && data[1] == 0xFE || data[0] != 0 && data[1] == 0
}

// Quote quotes what the user typed for an error message, and cuts it short if it is long.
func Quote(text string) string {
	const most = 60
	if utf8.RuneCountInString(text) > most {
		return fmt.Sprintf("%.*q...", most, text)
	}
	return fmt.Sprintf("%q", text)
}
