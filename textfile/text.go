package textfile

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const maxSize = 8 << 20 // bytes

// Read returns a file's bytes. It stops just past the limit on size, which Parse then refuses.
func Read(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, readError(path, err)
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, maxSize+1))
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

// plainText returns data with no byte-order mark, and with \n ending each line.
func plainText(name string, data []byte) ([]byte, error) {
	if len(data) > maxSize {
		return nil, Errorf(name, 0, "the file is larger than the limit of %d MiB", maxSize>>20)
	}
	data, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil {
		return nil, &Error{File: name, Cause: err}
	}
	text := strings.TrimLeft(string(data), "\ufeff") // some tools add a mark at each save
	return []byte(strings.NewReplacer(
		"\r\r\n", "\n", "\r\n", "\n", "\r", "\n",
		"\u00a0", " ", "\u202f", " ", // no-break spaces come with text copied from a web page
	).Replace(text)), nil
}
