package report

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/orrery/orrery/internal/engine/replay"
	"github.com/orrery/orrery/textfile"
)

// Gather studies the recordings and bundles that some files, folders and patterns name, and lines them up.
// A file that was named must be sound. Of what is only found, the damaged are returned in passed, and other files are left out.
func Gather(program string, names []string) (rep *Report, passed []error, err error) {
	rep = &Report{Program: program}
	var seen []fs.FileInfo
	study := func(path string) error {
		info, err := os.Stat(path)
		if err == nil && slices.ContainsFunc(seen, func(other fs.FileInfo) bool { return os.SameFile(info, other) }) {
			return nil
		}
		recording, err := replay.Open(path)
		if err != nil {
			return err
		}
		defer recording.Close()
		rep.Add(recording)
		seen = append(seen, info)
		return nil
	}
	for _, name := range names {
		found, err := expand(name)
		if err == nil && found == nil {
			err = study(name)
		}
		if err != nil {
			return nil, nil, err
		}
		for _, path := range found {
			if err := study(path); err != nil && !errors.Is(err, replay.ErrForeign) {
				passed = append(passed, err)
			}
		}
	}
	if len(seen) == 0 {
		return nil, passed, textfile.Errorf(names[0], 0, "there is no recording or bug bundle here that can be read")
	}
	rep.LineUp()
	return rep, passed, nil
}

// expand returns what a folder or a pattern holds, or nil for any other name. Windows leaves patterns to the program.
func expand(name string) (found []string, err error) {
	roots := []string{name}
	if info, err := os.Stat(name); err == nil && !info.IsDir() {
		return nil, nil
	} else if err != nil {
		roots, _ = filepath.Glob(name) // what is no pattern is a missing file
	}
	for _, root := range roots {
		found = append([]string{}, found...)
		// With the separator, a link to a folder is followed.
		if info, err := os.Stat(root); err == nil && info.IsDir() {
			root += string(filepath.Separator)
		}
		err := filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
			if err != nil {
				return &textfile.Error{File: path, Cause: errors.Unwrap(err)}
			}
			if _, missing := os.Stat(filepath.Join(path, replay.DescriptionFile)); missing == nil {
				found = append(found, filepath.Clean(path))
				return fs.SkipDir
			}
			if info, err := entry.Info(); err == nil && !entry.IsDir() && info.Size() > 0 {
				found = append(found, path)
			}
			return nil
		})
		if err != nil {
			return nil, err
		}
	}
	return found, nil
}
