//go:build !js

// Package identity keeps the secrets that lead a player back to their entity on a server.
package identity

import (
	"crypto/rand"
	"crypto/sha256"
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

// A secret is one line of so many bytes.
const shortest, longest = 16, 200

// Read returns the secret in a file, which it makes if that is missing.
func Read(path string) (string, error) {
	data, err := textfile.Read(path)
	if errors.Is(err, fs.ErrNotExist) {
		data = []byte(rand.Text() + "\n")
		err = disk.WriteSecret(path, data)
	}
	if err != nil {
		return "", err
	}
	secret := strings.TrimSpace(strings.TrimPrefix(string(data), "\ufeff"))
	if len(secret) < shortest || len(secret) > longest || strings.ContainsFunc(secret, func(r rune) bool { return r < ' ' || r > '~' }) {
		return "", textfile.Errorf(path, 0, "an identity is one line of %d to %d ASCII characters; name a file that is not there to get a new one", shortest, longest)
	}
	if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
		// A copy from another machine may be open to all. On a read-only disk it can only be used as it is.
		_ = os.Chmod(path, info.Mode().Perm()&disk.Private)
	}
	return secret, nil
}

// Keyring keeps a secret for each name in a folder. While it has one, no other keyring gives that
// out, so a second window under the same name is a second player, with a lasting secret of its own.
type Keyring struct {
	Folder     string
	name, path string // of the secret that it has
	lock       *flock.Flock
}

// Secret returns a name's secret, and lets go of the last one. A name that has
// none takes the last one over, so a player who changes their name stays the same player.
func (k *Keyring) Secret(name string) (string, error) {
	if k.lock != nil && name == k.name { // also once an earlier window has closed, and left its own free
		return Read(k.path)
	}
	last := k.path
	k.Close()
	if err := k.take(name); err != nil {
		return "", fmt.Errorf("cannot keep an identity: %w", err)
	}
	k.name = name
	if _, err := os.Stat(k.path); errors.Is(err, fs.ErrNotExist) && last != "" {
		if err := os.Rename(last, k.path); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return "", fmt.Errorf("cannot keep an identity: %w", err)
		}
	}
	return Read(k.path)
}

// take locks the first of a name's files that no other keyring has.
func (k *Keyring) take(name string) error {
	if err := os.MkdirAll(k.Folder, 0o700); err != nil {
		return err
	}
	for window := 1; ; window++ {
		path := filepath.Join(k.Folder, fmt.Sprintf("%.8x-%d", sha256.Sum256([]byte(name)), window))
		lock := flock.New(path + ".lock")
		free, err := lock.TryLock()
		if err != nil {
			return err
		}
		if free {
			k.path, k.lock = path, lock
			return nil
		}
	}
}

// Close lets go of the secret. So does the end of the process.
func (k *Keyring) Close() {
	if k.lock != nil {
		_ = k.lock.Close() // nothing was written
	}
	k.path, k.lock = "", nil
}
