package disk

import (
	"os"
	"path/filepath"
	"runtime"
	"testing"
)

func TestASecretIsItsOwnersAloneWhateverTheFileWas(t *testing.T) {
	folder := t.TempDir()
	path := filepath.Join(folder, "invite")
	if err := os.WriteFile(path, []byte("an earlier, longer one"), 0o644); err != nil {
		t.Fatal(err)
	}
	if err := WriteSecret(path, []byte("token")); err != nil {
		t.Fatal(err)
	}
	data, _ := os.ReadFile(path)
	entries, _ := os.ReadDir(folder)
	info, _ := os.Stat(path)
	if string(data) != "token" || len(entries) != 1 || runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
		t.Errorf("it holds %q with mode %v, among %v", data, info.Mode(), entries)
	}
}

func TestADraftChangesNothingUntilItIsCommitted(t *testing.T) {
	folder := t.TempDir()
	path := filepath.Join(folder, "world.save")
	if err := Replace(path, []byte("old"), Private); err != nil {
		t.Fatal(err)
	}
	draft, err := NewDraft(path, []byte("new"))
	if data, _ := os.ReadFile(path); err != nil || string(data) != "old" {
		t.Fatalf("it holds %q: %v", data, err)
	}
	err = draft.Commit()
	data, _ := os.ReadFile(path)
	if entries, _ := os.ReadDir(folder); err != nil || string(data) != "new" || len(entries) != 1 {
		t.Errorf("it holds %q, among %v: %v", data, entries, err)
	}
}
