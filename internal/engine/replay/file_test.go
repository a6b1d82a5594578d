package replay

import (
	"archive/zip"
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/orrery/orrery/internal/engine/pluginhost"
	"github.com/orrery/orrery/internal/engine/testbed"
	"github.com/orrery/orrery/net/transport"
)

func TestTheFileIsNeverASecondBehind(t *testing.T) {
	k := record(t, "rider", "rtt=50ms")
	defer k.finish()
	k.Run(3.7)
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(time.Millisecond) {
		if r, err := Open(k.path); err == nil {
			defer r.Close()
			if k.recorder.Now()-r.End() < time.Second && r.CutShort {
				mustVerify(t, r)
				return
			}
		}
		if time.Now().After(deadline) {
			t.Fatal("the file never caught up")
		}
	}
}

type fullDisk struct{ io.WriteCloser }

func (fullDisk) Write([]byte) (int, error) { return 0, errors.New("no space left on device") }

func TestAnEarlierFileIsReplacedOnlyByAWholeOne(t *testing.T) {
	for _, full := range []bool{false, true} {
		b, dir := testbed.New(t, game, "rider"), t.TempDir()
		path := filepath.Join(dir, "game.orec")
		b.Check(os.WriteFile(path, []byte("earlier"), 0o644))
		recorder, p := NewRecorder(Options{Game: game, Path: path}), b.Join("one", "")
		recorder.Attach(p.Client)
		if b.Run(2); full {
			recorder.file.fill()
		}
		b.Run(2)
		recent := read(t, recorder.Recent()())
		err := recorder.Close()
		data, _ := os.ReadFile(path)
		files, _ := os.ReadDir(dir)
		if p.Err() != nil || recent.End() < 3900*time.Millisecond {
			t.Errorf("the game has %v, and the last seconds end at %v", p.Err(), recent.End())
		}
		if !full {
			if mustVerify(t, read(t, data)); err != nil || len(files) != 1 {
				t.Errorf("%v; %v", err, files)
			}
			continue
		}
		if err == nil || !strings.Contains(err.Error(), "no space left") || string(data) != "earlier" {
			t.Errorf("%v; the file holds %d bytes", err, len(data))
		}
		part, err := os.ReadFile(path + ".partial")
		b.Check(err)
		mustVerify(t, read(t, part))
	}
}

// fill makes the disk full, once a few blocks are on it.
func (f *file) fill() {
	for ; ; time.Sleep(time.Millisecond) {
		if info, err := os.Stat(f.path); err == nil && info.Size() > 2000 {
			break
		}
	}
	f.mutex.Lock()
	defer f.mutex.Unlock()
	f.out = fullDisk{f.out}
}

func TestAnUnwritablePathIsOnlyAMessage(t *testing.T) {
	for _, path := range []string{t.TempDir(), filepath.Join(t.TempDir(), "missing", "game.orec")} {
		b, recorder := testbed.New(t, game, "rider"), NewRecorder(Options{Game: game, Path: path})
		recorder.Attach(b.Join("one", "").Client)
		b.Run(1)
		mustVerify(t, read(t, recorder.Recent()()))
		if err := recorder.Close(); err == nil || !strings.Contains(err.Error(), "cannot record to "+path) {
			t.Errorf("%s gives %v", path, err)
		}
	}
}

func TestNoTokenIsStored(t *testing.T) {
	invite := transport.Invite{Address: "example.org:7777", Token: transport.NewToken()}
	token := invite.Token.String()
	wrapped := strings.Replace(invite.String(), token, token[:11]+"\n "+token[11:], 1)
	b := testbed.New(t, game, "rider")
	recorder := NewRecorder(Options{Game: game, Arguments: []string{"--join", invite.String(), "--join=" + strings.ToUpper(wrapped), "http://host/#" + token}})
	defer recorder.Close()
	p := b.Join("one", "", func(o *testbed.Options) { o.Settings.Keys = map[string][]string{"jump": {token}} })
	recorder.Attach(p.Client)
	b.Run(1)
	data, err := Bundle{
		Note: "I joined with " + wrapped + " and fell", Panic: "bad token " + token, Settings: []byte(`name = "` + invite.String() + `"`),
		Plugins: []pluginhost.Status{{Cause: token}}, Recording: recorder.Recent()(),
	}.Encode()
	b.Check(err)

	var stored []byte
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	b.Check(err)
	for _, file := range archive.File {
		content, err := fs.ReadFile(archive, file.Name)
		b.Check(err)
		stored = append(stored, content...)
	}
	r := read(t, data)
	for _, block := range append(r.batches, r.keyframes...) {
		for part := range 2 {
			content, err := r.part(block, part)
			b.Check(err)
			stored = append(stored, content...)
		}
	}
	// The bed's own token is the word "token", and is in the hello that the client sent.
	for _, secret := range []string{token[:11], token[11:], string(invite.Token[:]), `"token"`} {
		if bytes.Contains(bytes.ToLower(stored), []byte(secret)) {
			t.Errorf("%q is stored", secret)
		}
	}
	if r.Bundle.Note != "I joined with (redacted) and fell" || string(r.Bundle.Settings) != `name = "(redacted)"` {
		t.Errorf("the note is %q, and the settings %q", r.Bundle.Note, r.Bundle.Settings)
	}
}
