package scenario

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"image/png"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/image/colornames"

	"github.com/orrery/orrery/textfile"
)

// Picture is a designer's PNG file.
type Picture struct {
	Name string // as the scenario gives it
	PNG  []byte
}

// Decode returns the picture, unless it is too large.
func (p Picture) Decode() (image.Image, error) {
	size, err := png.DecodeConfig(bytes.NewReader(p.PNG))
	switch {
	case len(p.PNG) > MaxPictureBytes:
		return nil, fmt.Errorf("is larger than the limit of %d KiB", MaxPictureBytes>>10)
	case err != nil:
		return nil, errors.New("is not a PNG file")
	case max(size.Width, size.Height) > MaxPictureSide:
		return nil, fmt.Errorf("is %d by %d pixels, and the limit is %d a side", size.Width, size.Height, MaxPictureSide)
	}
	decoded, err := png.Decode(bytes.NewReader(p.PNG))
	if err != nil {
		return nil, fmt.Errorf("is damaged: %w", err)
	}
	return decoded, nil
}

// RGB returns a checked colour as 0xRRGGBB.
func RGB(colour string) uint32 {
	value, _ := strconv.ParseUint(strings.TrimPrefix(colour, "#"), 16, 24)
	return uint32(value)
}

// look checks a prop's name, mass, colour and picture.
func (c *checker) look(p *Prop, t table) {
	c.label(t, &p.Name)
	if p.Name != "" {
		c.unique(t, p.Name, c.props)
	}
	if p.Name != "" && p.Count > 1 {
		c.failf(t.At("name"), "a name is for one prop, and count is %d", p.Count)
	}
	if t.Get("mass") != nil {
		c.between(t, "mass", p.Mass, minMass, maxMass)
	}
	if t.Get("color") != nil && t.Get("colour") != nil {
		c.failf(t.At("color"), "color and colour are one key, given twice")
	}
	if t.Get("color") != nil {
		p.Colour, p.Color = c.colour(t.Get("color")), ""
	} else if t.Get("colour") != nil {
		p.Colour = c.colour(t.Get("colour"))
	}
	if t.Get("picture") != nil && c.err == nil {
		c.picture(t.Get("picture"), &p.Picture)
	}
}

// colour returns a colour's name, or its three or six digits, as #rrggbb.
func (c *checker) colour(typed table) string {
	word := strings.ToLower(strings.Join(strings.Fields(typed.Text), ""))
	if named, found := colornames.Map[word]; found {
		return fmt.Sprintf("#%02x%02x%02x", named.R, named.G, named.B)
	}
	digits := strings.TrimPrefix(word, "#")
	if len(digits) == 3 {
		digits = string([]byte{digits[0], digits[0], digits[1], digits[1], digits[2], digits[2]})
	}
	if _, err := strconv.ParseUint(digits, 16, 24); err != nil || len(digits) != 6 {
		c.failf(typed, `%s is no colour, such as "teal" or "#4fc3f7"%s`, textfile.Quote(typed.Text), textfile.Suggest(word, colornames.Names))
	}
	return "#" + digits
}

func (c *checker) picture(at table, name *string) {
	*name = strings.TrimPrefix(strings.ReplaceAll(strings.TrimSpace(*name), `\`, "/"), "./")
	if slices.ContainsFunc(c.pictures, func(p Picture) bool { return p.Name == *name }) {
		return
	}
	data, err := readWithin(c.folder, *name)
	picture := Picture{*name, data}
	if err == nil {
		_, err = picture.Decode()
	}
	if err != nil {
		c.failf(at, "the picture %s %v", textfile.Quote(*name), err)
	}
	c.tally(at, "pictures", 1, MaxPictures)
	c.tally(at, "bytes of pictures", len(data), maxAllPictures)
	c.pictures = append(c.pictures, picture)
}

// readWithin reads no file outside a folder, since a server sends the picture to everyone.
func readWithin(folder, name string) ([]byte, error) {
	if !filepath.IsLocal(name) || strings.Contains(name, ":") {
		return nil, errors.New("is outside the scenario's folder")
	}
	root, err := os.OpenRoot(folder)
	if err != nil {
		return nil, fmt.Errorf("cannot be read: %w", err)
	}
	defer root.Close()
	switch info, err := root.Stat(name); {
	case errors.Is(err, fs.ErrNotExist):
		near, _ := fs.Glob(root.FS(), filepath.ToSlash(filepath.Join(filepath.Dir(name), "*")))
		return nil, errors.New("is not in the scenario's folder" + textfile.Suggest(name, near))
	case err != nil:
		return nil, fmt.Errorf("cannot be read from within the scenario's folder: %w", err)
	case !info.Mode().IsRegular():
		return nil, errors.New("is not a file")
	}
	file, err := root.Open(name)
	if err != nil {
		return nil, fmt.Errorf("cannot be read: %w", err)
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(file, MaxPictureBytes+1))
}
