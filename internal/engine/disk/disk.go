// Package disk writes files so that a crash, a power cut or a full disk loses nothing.
package disk

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
)

// Private is the mode of a file that its owner alone may read.
const Private fs.FileMode = 0o600

// Draft is a file's next content, which is safely on the disk and does not yet have the file's name.
type Draft struct {
	path, partial string
}

// NewDraft writes data beside a file, as FILE.partial. It is for a folder that no other process writes to.
func NewDraft(path string, data []byte) (Draft, error) {
	path = followLinks(path)
	partial := path + ".partial"
	_ = os.Remove(partial) // one that a kill has left may have another mode
	file, err := os.OpenFile(partial, os.O_WRONLY|os.O_CREATE|os.O_EXCL, Private)
	if err != nil {
		return Draft{}, err
	}
	return fill(path, file, data)
}

func followLinks(path string) string {
	target, err := filepath.EvalSymlinks(path)
	if err != nil {
		return path
	}
	return target
}

func fill(path string, file *os.File, data []byte) (Draft, error) {
	_, err := file.Write(data)
	err = cmp.Or(err, file.Sync(), file.Close())
	if err != nil {
		_ = os.Remove(file.Name()) // or it would help to keep a disk full
		return Draft{}, &fs.PathError{Op: "write", Path: path, Err: Cause(err)}
	}
	return Draft{path, file.Name()}, nil
}

// Commit puts the draft in the file's place, in one step.
func (d Draft) Commit() error {
	err := os.Rename(d.partial, d.path)
	if err != nil {
		_ = os.Remove(d.partial) // the first error is the one to tell
		return err
	}
	return SyncFolder(filepath.Dir(d.path))
}

// Replace writes a file. Whenever the process or the power fails, the file is the old one or the new one.
func Replace(path string, data []byte, mode fs.FileMode) error {
	path = followLinks(path)
	file, err := os.CreateTemp(filepath.Dir(path), "."+filepath.Base(path)+"-*")
	if err != nil {
		return err
	}
	_ = file.Chmod(mode) // some file systems have no modes, and it is private until then
	draft, err := fill(path, file, data)
	if err != nil {
		return err
	}
	return draft.Commit()
}

// WriteSecret writes a file that a user has named, and leaves it its owner's alone whatever it was before.
func WriteSecret(path string, data []byte) error {
	info, err := os.Stat(path)
	if err != nil {
		return Replace(path, data, Private)
	}
	if info.Mode().IsRegular() {
		if Replace(path, data, Private) == nil {
			return nil
		}
		// It may be mounted alone, or lie in a folder that cannot be written.
		err := os.Chmod(path, Private)
		if err != nil {
			return err
		}
	}
	return os.WriteFile(path, data, Private)
}

// SyncFolder makes the names in a folder last through a power cut.
func SyncFolder(path string) error {
	if runtime.GOOS == "windows" { // it cannot sync a folder, and journals its renames
		return nil
	}
	folder, err := os.Open(path)
	if err != nil {
		return err
	}
	defer folder.Close()
	err = folder.Sync()
	if errors.Is(err, errors.ErrUnsupported) || errors.Is(err, syscall.EINVAL) { // as on some network file systems
		return nil
	}
	return err
}

// FreeName returns a path or, if a file has it, one with the first free number before its extension.
func FreeName(name string) string {
	free, extension := name, filepath.Ext(name)
	for n := 2; ; n++ {
		_, err := os.Lstat(free)
		if err != nil {
			return free
		}
		free = fmt.Sprintf("%s-%d%s", strings.TrimSuffix(name, extension), n, extension)
	}
}

// Cause leaves the operation and the path out of an error, for a message that gives them its own way.
func Cause(err error) error {
	if inner, ok := errors.AsType[*fs.PathError](err); ok {
		return inner.Err
	}
	return err
}
