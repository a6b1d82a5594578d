package replay

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"strings"
	"time"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/internal/engine/client"
	"github.com/orrery/orrery/internal/engine/pluginhost"
)

// BundleVersion is that of the bundles that this release writes. It reads every earlier one too.
const BundleVersion = 1

// DescriptionFile is the one that makes a zip file or a folder a bundle.
const DescriptionFile = "bug.json"

// Limits of a bundle, in bytes.
const (
	maxBundle     = 512 << 20 // the file, and its recording
	maxScreenshot = 64 << 20
	maxText       = 4 << 20 // the description, and the settings
)

// Bundle is one bug report: a zip file that anyone can look into.
type Bundle struct {
	Version int       `json:"version"`
	Created time.Time `json:"created"`
	Build   string    `json:"build"`
	Note    string    `json:"note"`
	Panic   string    `json:"panic,omitempty"` // its message and stack
	// At is the moment, in seconds of the recording's time.
	At      float64             `json:"at"`
	Chain   []Link              `json:"chain"`
	Plugins []pluginhost.Status `json:"plugins"`

	Settings   []byte `json:"-"` // TOML
	Screenshot []byte `json:"-"` // PNG; empty if there was no window
	Recording  []byte `json:"-"`
}

// Link is one frame around the player, and where in it the next one in, or the player, is.
type Link struct {
	Frame    string       `json:"frame"`
	Origin   frames.Local `json:"floating_origin"`
	Position frames.Local `json:"position"`
	Velocity [2]float64   `json:"velocity"`
	Angle    float64      `json:"angle"`
	Spin     float64      `json:"spin"`
}

// Chain returns the frames around what a client is looking at, outermost first.
func Chain(c *client.Client) (chain []Link) {
	focus := c.World.Scene.Focus
	if focus == nil {
		return nil
	}
	for frame, state := focus.Replica.In, focus.Replica.State; frame != nil; frame, state = frame.Parent(), frame.State() {
		link := Link{frame.Name(), frame.Origin(), state.Point(), state.Velocity, state.Angle, state.Spin}
		if _, err := json.Marshal(link); err != nil {
			link = Link{Frame: frame.Name() + " (not finite)"}
		}
		chain = append([]Link{link}, chain...)
	}
	return chain
}

// Moment returns At as a time in the recording.
func (b *Bundle) Moment() time.Duration {
	return time.Duration(min(max(b.At, 0), maxLength.Seconds()) * float64(time.Second))
}

// member is one file of a bundle.
type member struct {
	name     string
	data     *[]byte
	most     int64
	method   uint16
	optional bool
}

func (b *Bundle) members(description *[]byte) []member {
	return []member{
		{DescriptionFile, description, maxText, zip.Deflate, false},
		{"settings.toml", &b.Settings, maxText, zip.Deflate, true},
		{"screenshot.png", &b.Screenshot, maxScreenshot, zip.Store, true},
		{"recording.orec", &b.Recording, maxBundle, zip.Store, false},
	}
}

// Encode returns the zip file, with invites and tokens taken out of every text.
func (b Bundle) Encode() ([]byte, error) {
	b.Version, b.Note, b.Panic, b.Settings = BundleVersion, Scrub(b.Note), Scrub(b.Panic), []byte(Scrub(string(b.Settings)))
	b.Plugins = append([]pluginhost.Status{}, b.Plugins...)
	for i := range b.Plugins {
		b.Plugins[i].Source, b.Plugins[i].Cause = Scrub(b.Plugins[i].Source), Scrub(b.Plugins[i].Cause)
	}
	var text, out bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(b); err != nil {
		return nil, err
	}
	description := text.Bytes()
	archive := zip.NewWriter(&out)
	for _, m := range b.members(&description) {
		if len(*m.data) == 0 {
			continue
		}
		w, err := archive.CreateHeader(&zip.FileHeader{Name: m.name, Method: m.method, Modified: b.Created})
		if err == nil {
			_, err = w.Write(*m.data)
		}
		if err != nil {
			return nil, err
		}
	}
	err := archive.Close()
	return out.Bytes(), err
}

func readZip(source io.ReaderAt, size int64) (*Bundle, error) {
	if size > maxBundle {
		return nil, fmt.Errorf("the bundle is %d bytes long, and the limit is %d MiB", size, maxBundle>>20)
	}
	archive, err := zip.NewReader(source, size)
	if err != nil {
		return nil, fmt.Errorf("the bundle is damaged or cut short: %w", err)
	}
	// One that was unzipped and zipped again has its files in a folder.
	var folders []string
	for _, file := range archive.File {
		if folder, name := path.Split(path.Clean("/" + strings.ReplaceAll(file.Name, `\`, "/"))); name == DescriptionFile {
			folders = append(folders, path.Clean("."+folder))
		}
	}
	if len(folders) > 1 {
		return nil, fmt.Errorf("this zip file holds %d bug bundles: unzip it, and name one of its folders", len(folders))
	}
	files, err := fs.Sub(archive, append(folders, ".")[0])
	if err != nil {
		return nil, err
	}
	return readBundle(files, "zip file")
}

func readBundle(files fs.FS, sort string) (*Bundle, error) {
	var description []byte
	b := &Bundle{}
	for _, m := range b.members(&description) {
		data, err := m.read(files)
		*m.data = data
		switch {
		case errors.Is(err, fs.ErrNotExist) && m.optional:
		case errors.Is(err, fs.ErrNotExist) && m.data == &description:
			return nil, fmt.Errorf("%w: it is a %s, and it has no %s", ErrForeign, sort, m.name)
		case errors.Is(err, fs.ErrNotExist):
			return nil, fmt.Errorf("the bundle is not whole: it has no %s", m.name)
		case err != nil:
			return nil, fmt.Errorf("the bundle's %s is damaged: %w", m.name, err)
		case m.data == &description:
			if err := b.describe(description); err != nil {
				return nil, err
			}
		}
	}
	return b, nil
}

func (b *Bundle) describe(description []byte) error {
	// Someone may have added to the note in an editor.
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), description)
	if err == nil {
		err = json.Unmarshal(text, b)
	}
	switch {
	case b.Version > BundleVersion:
		return fmt.Errorf("the bundle has version %d, and this build reads up to version %d", b.Version, BundleVersion)
	case err != nil:
		return fmt.Errorf("the bundle's bug.json is damaged: %w", err)
	case b.Version < 1:
		return errors.New("the bundle's bug.json gives no version")
	}
	return nil
}

func (m member) read(files fs.FS) ([]byte, error) {
	// The zip reader refuses to give more than the size that is declared.
	switch info, err := fs.Stat(files, m.name); {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, errors.New("it is not a file")
	case uint64(info.Size()) > uint64(m.most):
		return nil, fmt.Errorf("it unpacks to %d bytes, and the limit is %d MiB", uint64(info.Size()), m.most>>20)
	}
	return fs.ReadFile(files, m.name)
}
