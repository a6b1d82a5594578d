// Package state is the folder in which a server keeps what outlasts it: its secrets, and its world.
// Whatever is wrong with a file comes back as a *textfile.Error, and leaves the file as it is.
package state

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"

	"github.com/orrery/orrery/textfile"
)

// Version is that of both files.
const Version = 1

// The files of a folder.
const (
	AccessFile = "access.json"
	WorldFile  = "world.save"
)

// Folder is a state folder that no other server is using.
type Folder struct {
	Path string
	lock *flock.Flock
}

// Open makes the folder if it is missing, and keeps other servers out of it until Close or the end of the process.
func Open(path string) (*Folder, error) {
	f := &Folder{path, flock.New(filepath.Join(path, "lock"))}
	err := os.MkdirAll(path, 0o700)
	free := false
	if err == nil {
		free, err = f.lock.TryLock()
	}
	if err != nil {
		return nil, &textfile.Error{File: path, Cause: fmt.Errorf("cannot keep the server's state here: %w", err)}
	}
	if !free {
		return nil, fmt.Errorf("another server is running on the state in %s", path)
	}
	return f, nil
}

// Close lets go of the folder.
func (f *Folder) Close() { _ = f.lock.Close() } // nothing was written to it

// Refuse returns the error for a file that cannot be used.
func (f *Folder) Refuse(name string, cause error) error {
	return &textfile.Error{File: filepath.Join(f.Path, name), Cause: fmt.Errorf("%w; it is left as it is: move it away, or give --state another folder", cause)}
}

func (f *Folder) read(name string) (data []byte, found bool, err error) {
	data, err = os.ReadFile(filepath.Join(f.Path, name))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, false, nil
	}
	if err != nil {
		return nil, false, f.Refuse(name, err)
	}
	return data, true, nil
}

func newer(version int) error {
	return fmt.Errorf("it has version %d, from a newer release, and this one reads version %d", version, Version)
}

// Replace writes a file that its owner alone may read. Whenever the process or the power fails, the file is the old one or the new one.
func Replace(path string, data []byte) error {
	partial := path + ".partial"
	_ = os.Remove(partial) // one that is left over may have other permissions
	file, err := os.OpenFile(partial, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	if err = cmp.Or(err, file.Sync(), file.Close()); err != nil {
		_ = os.Remove(partial) // or it would help to keep a disk full
		return err
	}
	return os.Rename(partial, path)
}
