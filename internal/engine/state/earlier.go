package state

import (
	"errors"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/orrery/orrery/internal/engine/disk"
)

const (
	// maxEarlier is how many earlier saves are kept.
	maxEarlier = 6
	// longestBack is how far the earlier saves reach, once there are enough of them.
	longestBack = 24 * time.Hour
	// nameLayout names a save by when it was written, in UTC.
	nameLayout = "world-2006-01-02T15-04-05.000Z.save"
)

// KeepForGood puts the stored world, as it is, where nothing removes it, and returns that path.
// The path is empty if no world is stored.
func (f *Folder) KeepForGood() (path string, err error) { return f.copyWorldTo(KeptFolder) }

// copyWorldTo puts the stored world in a folder too, under the time at which it was written.
func (f *Folder) copyWorldTo(folder string) (path string, err error) {
	from, folder := f.file(WorldFile), f.file(folder)
	info, err := os.Stat(from)
	if errors.Is(err, fs.ErrNotExist) {
		return "", nil
	}
	if err == nil {
		err = os.MkdirAll(folder, 0o700)
	}
	if err != nil {
		return "", err
	}
	data, err := os.ReadFile(from)
	if err != nil {
		return "", err
	}
	// A copy, since a link would change when the host copies an earlier save over world.save.
	for at := info.ModTime().UTC(); ; at = at.Add(time.Millisecond) {
		path = filepath.Join(folder, at.Format(nameLayout))
		there, err := os.ReadFile(path)
		if err != nil {
			break
		}
		if slices.Equal(there, data) {
			return path, nil
		}
	}
	err = disk.Replace(path, data, disk.Private)
	if err != nil {
		return "", err
	}
	return path, disk.SyncFolder(f.Path)
}

// retire makes the stored world an earlier one, just before another takes its name.
func (f *Folder) retire() {
	info, err := os.Stat(f.file(WorldFile))
	if err == nil {
		err = os.Link(f.file(WorldFile), f.earlierPath(info.ModTime())) // which writes nothing
	}
	if err != nil {
		_, _ = f.copyWorldTo(EarlierFolder) // the newest save matters more than the one before it
	}
}

func (f *Folder) earlierPath(written time.Time) string {
	return filepath.Join(f.Path, EarlierFolder, written.UTC().Format(nameLayout))
}

// earlier returns when each earlier save was written, the newest first.
func (f *Folder) earlier() (times []time.Time) {
	entries, _ := os.ReadDir(f.file(EarlierFolder)) // there may be none yet
	for _, entry := range slices.Backward(entries) {
		written, err := time.Parse(nameLayout, entry.Name())
		if err == nil {
			times = append(times, written)
		}
	}
	return times
}

// thin removes earlier saves until there are few enough.
func (f *Folder) thin(now time.Time) {
	for times := f.earlier(); len(times) > maxEarlier; {
		i := leastMissed(times, now)
		_ = os.Remove(f.earlierPath(times[i])) // a file too many harms nothing
		times = slices.Delete(times, i, i+1)
	}
}

// leastMissed picks one of some times, which are the newest first, so that the ages of the rest grow
// by even factors: seconds, minutes, hours. A fault is then undone with little lost, however late it is seen.
func leastMissed(times []time.Time, now time.Time) int {
	age := func(i int) float64 { return max(now.Sub(times[i]).Seconds(), 1) }
	last := len(times) - 1
	if age(last-1) > longestBack.Seconds() {
		return last
	}
	best, smallestGap := last, math.Inf(1)
	for i := 1; i < last; i++ {
		if gap := age(i+1) / age(i-1); gap < smallestGap {
			best, smallestGap = i, gap
		}
	}
	return best
}

// wayBack says how to go back to the newest earlier save that is whole, or is empty if there is none.
func (f *Folder) wayBack() string {
	for _, written := range f.earlier() {
		path := f.earlierPath(written)
		data, err := os.ReadFile(path)
		if err == nil {
			_, _, err = parseWorld(data)
		}
		if err == nil {
			return "To go back to the save before it, copy " + path + " over it; that folder has older ones too."
		}
	}
	return ""
}
