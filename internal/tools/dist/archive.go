package dist

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/klauspost/compress/gzip"
)

// member is one file of an archive.
type member struct {
	name     string
	mode     fs.FileMode
	modified time.Time
	data     []byte
}

// archive packs a folder, under its own name, in the format that name's extension says.
func archive(name, folder string, programs ...string) ([]byte, error) {
	members, err := readMembers(folder, programs)
	if err != nil {
		return nil, err
	}
	var out bytes.Buffer
	if strings.HasSuffix(name, ".zip") {
		err = writeZip(&out, members)
	} else {
		err = writeTar(&out, members)
	}
	return out.Bytes(), err
}

func readMembers(folder string, programs []string) (members []member, err error) {
	files, now := os.DirFS(folder), time.Now().Truncate(time.Second)
	err = fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		m := member{name: path.Join(filepath.Base(folder), name), mode: 0o644, modified: now}
		// By name, since a builder on Windows has no mode bits to copy.
		if slices.Contains(programs, strings.TrimSuffix(name, ".exe")) {
			m.mode = 0o755
		}
		m.data, err = fs.ReadFile(files, name)
		members = append(members, m)
		return err
	})
	return members, err
}

func writeZip(out io.Writer, members []member) error {
	writer := zip.NewWriter(out)
	for _, m := range members {
		header := &zip.FileHeader{Name: m.name, Method: zip.Deflate, Modified: m.modified}
		header.SetMode(m.mode)
		file, err := writer.CreateHeader(header)
		if err != nil {
			return err
		}
		if _, err := file.Write(m.data); err != nil {
			return err
		}
	}
	return writer.Close()
}

func writeTar(out io.Writer, members []member) error {
	packer := gzip.NewWriter(out)
	writer := tar.NewWriter(packer)
	for _, m := range members {
		if err := writer.WriteHeader(&tar.Header{Name: m.name, Mode: int64(m.mode), Size: int64(len(m.data)), ModTime: m.modified}); err != nil {
			return err
		}
		if _, err := writer.Write(m.data); err != nil {
			return err
		}
	}
	return errors.Join(writer.Close(), packer.Close())
}
