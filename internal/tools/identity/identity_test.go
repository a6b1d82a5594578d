//go:build !js

package identity

import (
	"os"
	"path/filepath"
	"testing"
)

func TestANameKeepsItsSecretButTwoWindowsDiffer(t *testing.T) {
	folder := t.TempDir()
	secret := func(k *Keyring, name string) string {
		t.Helper()
		t.Cleanup(k.Close)
		secret, err := k.Secret(name)
		if err != nil {
			t.Fatal(err)
		}
		return secret
	}
	first := &Keyring{Folder: folder}
	ada := secret(first, "Ada")
	if secret(&Keyring{Folder: folder}, "Ada") == ada || secret(&Keyring{Folder: folder}, "../Bo") == ada {
		t.Error("another window or another name has the same secret")
	}
	if secret(first, "Ada") != ada {
		t.Error("joining again changes the secret")
	}
	first.Close()
	if secret(&Keyring{Folder: folder}, "Ada") != ada {
		t.Error("starting again changes the secret")
	}
}

func TestAFileIsMadeOnceAndABadOneIsLeftAlone(t *testing.T) {
	path := filepath.Join(t.TempDir(), "me")
	made, err := Read(path)
	if err != nil {
		t.Fatal(err)
	}
	for text, want := range map[string]string{"\ufeff" + made + "\r\n": made, "": "", "some other\nfile of the user's": ""} {
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		got, err := Read(path)
		if after, _ := os.ReadFile(path); got != want || (err == nil) != (want != "") || string(after) != text {
			t.Errorf("%q gave %q, %v", text, got, err)
		}
	}
}

func TestAWindowKeepsItsSecretThroughARenameAndAfterTheFirstHasClosed(t *testing.T) {
	folder := t.TempDir()
	first, second := &Keyring{Folder: folder}, &Keyring{Folder: folder}
	defer second.Close()
	secret := func(k *Keyring, name string) string {
		t.Helper()
		secret, err := k.Secret(name)
		if err != nil {
			t.Fatal(err)
		}
		return secret
	}
	ada, other := secret(first, "Ada"), secret(second, "Ada")
	first.Close()
	if secret(second, "Ada") != other {
		t.Error("joining again took the secret of the window that has closed")
	}
	if secret(second, "Bo") != other {
		t.Error("a new name changed the secret")
	}
	second.Close()
	if secret(second, "Bo") != other || secret(second, "Ada") != ada {
		t.Error("after a new start, a name has lost its secret")
	}
}
