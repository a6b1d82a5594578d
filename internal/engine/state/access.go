package state

import (
	"bytes"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/orrery/orrery/internal/engine/disk"
	"github.com/orrery/orrery/internal/engine/server"
	"github.com/orrery/orrery/net/transport"
)

// Access is how a server is reached, and by whom.
type Access struct {
	Version     int                   `json:"version"`
	Credentials transport.Credentials `json:"credentials"`
	Console     string                `json:"console"` // its secret
	Ports       Ports                 `json:"ports"`
	server.Door
}

// Ports are those last listened on, which stand in for port 0.
type Ports struct {
	Game    uint16 `json:"game"`
	Web     uint16 `json:"web"`
	Console uint16 `json:"console"`
}

// NewAccess returns random secrets.
func NewAccess() Access {
	return Access{Version: Version, Credentials: transport.NewCredentials(), Console: rand.Text()}
}

// ReadAccess returns what is stored or, if nothing is, new secrets.
func (f *Folder) ReadAccess() (Access, error) {
	data, found, err := f.read(AccessFile)
	if !found {
		return NewAccess(), err
	}
	access, err := parseAccess(data)
	if err != nil {
		return Access{}, f.Refuse(AccessFile, err)
	}
	return access, nil
}

func parseAccess(data []byte) (access Access, err error) {
	const shortestSecret = 16
	data = bytes.TrimPrefix(data, []byte("\ufeff"))
	var heading struct{ Version int }
	if json.Unmarshal(data, &heading) == nil && heading.Version > Version {
		return access, newer(heading.Version, Version)
	}
	if err := json.Unmarshal(data, &access); err != nil {
		return access, fmt.Errorf("it is damaged: %w", err)
	}
	if access.Version < 1 || len(access.Console) < shortestSecret || access.Credentials.Token == (transport.Token{}) {
		return access, errors.New("it is damaged: its version or a secret is missing")
	}
	return access, nil
}

// WriteAccess stores the secrets.
func (f *Folder) WriteAccess(access Access) error {
	data, err := json.MarshalIndent(access, "", "  ")
	if err == nil {
		err = disk.Replace(f.file(AccessFile), append(data, '\n'), disk.Private)
	}
	if err != nil {
		return fmt.Errorf("cannot keep the server's secrets: %w", err)
	}
	return nil
}
