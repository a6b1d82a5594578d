package bugkey

import (
	"cmp"
	"os"
	"path/filepath"

	"github.com/orrery/orrery/internal/engine/disk"
)

// SaveFile writes a new file in the working directory or, failing that, in the
// home directory or the one for temporary files. It never replaces one.
func SaveFile(name string, data []byte) (where string, err error) {
	here, _ := os.Getwd()
	home, _ := os.UserHomeDir()
	for _, folder := range []string{here, home, os.TempDir()} {
		if folder == "" {
			continue
		}
		where, failure := saveIn(folder, name, data)
		err = cmp.Or(err, failure)
		if failure == nil {
			return where, nil
		}
	}
	return "", err
}

func saveIn(folder, name string, data []byte) (string, error) {
	path := disk.FreeName(filepath.Join(folder, name))
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return "", err
	}
	_, err = file.Write(data)
	err = cmp.Or(err, file.Close())
	if err != nil {
		os.Remove(path)
	}
	return path, err
}
