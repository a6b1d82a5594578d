package cli

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/alecthomas/kong"

	"github.com/orrery/orrery/internal/engine/disk"
)

// namedFile is a path on the command line.
type namedFile struct {
	flag   string // as in "--stats"
	path   string
	output string // its kind in outputKinds, or empty for an input
	// mayBeName says that it is a file only if one is there: it may name a built-in scenario.
	mayBeName bool
}

// checkOutputs refuses a command line on which an output would destroy anything but an earlier output
// of its kind, or cannot be written. A flag is an output if it has a tag such as `output:"stats"`.
// One with a tag such as `makes:"world.save,lock"` names a folder that the run makes, with those files in it.
func checkOutputs(parsed *kong.Context) error {
	files, folders := namedPaths(parsed)
	for i, out := range files {
		if out.output == "" {
			continue
		}
		for j, other := range files {
			if i != j && out.clashesWith(other) {
				return Usage(fmt.Errorf("%s is also the file of %s, and %s would replace it; give it another name", out.path, other.flag, out.flag))
			}
		}
		err := out.checkPlace(folders)
		if err != nil {
			return err
		}
	}
	return nil
}

// CheckOutput is the same check for a file that a command names by itself, such as one beside a flag's.
func CheckOutput(flag, path, kind string) error {
	return namedFile{flag: flag, path: path, output: kind}.checkPlace(nil)
}

func namedPaths(parsed *kong.Context) (files []namedFile, folders []string) {
	add := func(flag, placeholder string, value *kong.Value) {
		var paths []string
		switch given := value.Target.Interface().(type) {
		case string:
			paths = []string{given}
		case []string:
			paths = given
		}
		for _, path := range paths {
			if path != "" {
				files = append(files, namedFile{flag, path, value.Tag.Get("output"), placeholder != "FILE"})
			}
		}
	}
	for _, flag := range parsed.Flags() {
		if strings.Contains(flag.PlaceHolder, "FILE") || flag.Tag.Has("output") {
			add("--"+flag.Name, flag.PlaceHolder, flag.Value)
		}
		if folder := flag.Target.String(); flag.Tag.Has("makes") && folder != "" {
			folders = append(folders, folder)
			for name := range strings.SplitSeq(flag.Tag.Get("makes"), ",") {
				files = append(files, namedFile{flag: "--" + flag.Name, path: filepath.Join(folder, name)})
			}
		}
	}
	for _, step := range parsed.Path {
		if step.Positional != nil {
			add("the input", "", step.Positional)
		}
	}
	return files, folders
}

func (f namedFile) clashesWith(other namedFile) bool {
	mine, myErr := os.Stat(f.path)
	theirs, theirErr := os.Stat(other.path)
	if myErr == nil && theirErr == nil {
		return os.SameFile(mine, theirs) && mine.Mode().IsRegular()
	}
	return !other.mayBeName && samePlace(f.path, other.path)
}

// samePlace reports whether two paths would be one file, though it may not be there yet.
func samePlace(a, b string) bool {
	if filepath.Base(a) != filepath.Base(b) {
		return false
	}
	folderA, errA := os.Stat(filepath.Dir(a))
	folderB, errB := os.Stat(filepath.Dir(b))
	if errA == nil && errB == nil {
		return os.SameFile(folderA, folderB)
	}
	return absolute(a) == absolute(b)
}

func absolute(path string) string {
	full, err := filepath.Abs(path)
	if err != nil {
		return filepath.Clean(path)
	}
	return full
}

// willBeMade reports whether making some folders makes another.
func willBeMade(folder string, made []string) bool {
	const separator = string(filepath.Separator)
	return slices.ContainsFunc(made, func(inner string) bool {
		return strings.HasPrefix(absolute(inner)+separator, absolute(folder)+separator)
	})
}

// checkPlace leaves whatever is at an output's path as it is.
func (f namedFile) checkPlace(foldersToBe []string) error {
	kind := outputKinds()[f.output]
	unwritable := func(err error) error {
		return fmt.Errorf("cannot write the %s to %s: %w", kind.name, f.path, disk.Cause(err))
	}
	info, err := os.Stat(f.path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		folder := filepath.Dir(f.path)
		err = tryFolder(folder)
		if err == nil || errors.Is(err, fs.ErrNotExist) && willBeMade(folder, foldersToBe) {
			return nil
		}
		return unwritable(err)
	case err != nil:
		return unwritable(err)
	case info.IsDir():
		return unwritable(errors.New("it is a folder"))
	case !info.Mode().IsRegular(): // a pipe or a device keeps nothing
		return nil
	}
	file, err := os.OpenFile(f.path, os.O_RDWR, 0)
	if err != nil {
		return unwritable(err)
	}
	defer file.Close()
	head, err := io.ReadAll(io.LimitReader(file, headSize))
	if err != nil {
		return unwritable(err)
	}
	if len(head) > 0 && !kind.begins(head) {
		return Usage(fmt.Errorf("%s is no earlier %s, and %s would replace it; give it another name, or remove the file first", f.path, kind.name, f.flag))
	}
	return nil
}

func tryFolder(path string) error {
	trial, err := os.CreateTemp(path, ".trial-*")
	if err != nil {
		return err
	}
	return errors.Join(trial.Close(), os.Remove(trial.Name()))
}
