// Package state is the folder in which a server keeps what outlasts it: its secrets, and its world.
// Whatever is wrong with a file comes back as a *textfile.Error, and leaves the file as it is.
package state

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/gofrs/flock"

	"github.com/orrery/orrery/internal/engine/disk"
	"github.com/orrery/orrery/textfile"
)

// Version is that of the access file.
const Version = 1

// The files of a folder.
const (
	AccessFile = "access.json"
	WorldFile  = "world.save"
	// EarlierFolder holds a few earlier saves, of which new ones push out old ones.
	EarlierFolder = "earlier"
	// KeptFolder holds saves with something that the next one lacked. Nothing removes them.
	KeptFolder = "kept"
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
	if err == nil {
		_ = disk.SyncFolder(filepath.Dir(filepath.Clean(path))) // one that cannot be read is not new
	}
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

func (f *Folder) file(name string) string { return filepath.Join(f.Path, name) }

// Refuse returns the error for a file that cannot be used.
func (f *Folder) Refuse(name string, cause error) error {
	advice := "To start afresh, move it away, or give --state another folder."
	if name == WorldFile && !errors.Is(cause, errOtherOrigin) {
		advice = strings.TrimSpace(f.wayBack() + " " + advice)
	}
	return &textfile.Error{File: f.file(name), Cause: fmt.Errorf("%w. It is left as it is. %s", cause, advice)}
}

func (f *Folder) read(name string) (data []byte, found bool, err error) {
	data, err = os.ReadFile(f.file(name))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, false, nil
	}
	if err != nil {
		return nil, false, f.Refuse(name, err)
	}
	return data, true, nil
}

func newer(version, known int) error {
	return fmt.Errorf("it has version %d, from a newer release, and this one reads version %d", version, known)
}
