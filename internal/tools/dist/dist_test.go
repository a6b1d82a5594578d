package dist

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"io"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/orrery/orrery/internal/tools/build"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func folderOf(t *testing.T, files map[string]string) string {
	t.Helper()
	folder, source := filepath.Join(t.TempDir(), "orrery"), fstest.MapFS{}
	for name, text := range files {
		source[name] = &fstest.MapFile{Data: []byte(text)}
	}
	if err := os.CopyFS(folder, source); err != nil {
		t.Fatal(err)
	}
	return folder
}

func TestArchivesUnpackIntoOneFolderWithProgramsThatRun(t *testing.T) {
	folder := folderOf(t, map[string]string{"client": "a", "server.exe": "b", "web/index.html": "c"})
	want := map[string]string{"orrery/client": "-rwxr-xr-x a", "orrery/server.exe": "-rwxr-xr-x b", "orrery/web/index.html": "-rw-r--r-- c"}
	got := map[string]string{}
	note := func(name string, mode fs.FileMode, data io.Reader) {
		got[name] = mode.String() + " " + string(must(io.ReadAll(data)))
	}

	tape := tar.NewReader(must(gzip.NewReader(bytes.NewReader(must(archive("a.tar.gz", folder, "client", "server"))))))
	for header, err := tape.Next(); err == nil; header, err = tape.Next() {
		note(header.Name, header.FileInfo().Mode(), tape)
	}
	if !maps.Equal(got, want) {
		t.Errorf("tar: %v", got)
	}
	clear(got)
	data := must(archive("a.zip", folder, "client", "server"))
	for _, file := range must(zip.NewReader(bytes.NewReader(data), int64(len(data)))).File {
		note(file.Name, file.Mode(), must(file.Open()))
	}
	if !maps.Equal(got, want) {
		t.Errorf("zip: %v", got)
	}
}

func TestNewBuildsReplaceOnlyTheirOwnFiles(t *testing.T) {
	out := folderOf(t, map[string]string{"web/index.html": "old", "web/mine.txt": "kept"})
	if err := moveInto(out, folderOf(t, map[string]string{"web/index.html": "new", "SHA256SUMS": "sums"})); err != nil {
		t.Fatal(err)
	}
	for name, want := range map[string]string{"web/index.html": "new", "web/mine.txt": "kept", "SHA256SUMS": "sums"} {
		if got := string(must(os.ReadFile(filepath.Join(out, name)))); got != want {
			t.Errorf("%s holds %q", name, got)
		}
	}
}

func TestOptions(t *testing.T) {
	options := must(NewOptions("out", "v1.2.0", []string{"web", "linux/arm64", "linux/arm64"}))
	if !slices.Equal(options.Targets, []build.Target{{OS: "linux", Arch: "arm64"}}) {
		t.Errorf("targets: %v", options.Targets)
	}
	for _, c := range [][3]string{{"v1 -X a=b", "web", "release"}, {"../v1", "web", "release"}, {"v1", "mac", "darwin"}} {
		if _, err := NewOptions("out", c[0], []string{c[1]}); err == nil || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("%q: %v", c, err)
		}
	}
}

func TestTheReleaseReachesVersion(t *testing.T) {
	server := filepath.Join(t.TempDir(), "server.exe")
	if err := build.Compile(t.Context(), build.Target{}, "v9.8.7", server, build.BuiltIn().Server); err != nil {
		t.Fatal(err)
	}
	if said := string(must(exec.Command(server, "--version").Output())); !strings.Contains(said, " v9.8.7 ") {
		t.Errorf("--version says %q", said)
	}
}

func TestLicencesAreOfWhatIsLinked(t *testing.T) {
	folder := t.TempDir()
	if err := writeLicences(t.Context(), folder, build.Target{}, build.BuiltIn().Server); err != nil {
		t.Fatal(err)
	}
	text := string(must(os.ReadFile(filepath.Join(folder, "LICENCES.txt"))))
	for words, want := range map[string]bool{"==== github.com/quic-go/quic-go:": true, "The Go Authors": true, "ebiten": false} {
		if strings.Contains(text, words) != want {
			t.Errorf("the server's licences hold %q: %v", words, !want)
		}
	}
}
