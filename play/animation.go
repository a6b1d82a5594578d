package play

import (
	"fmt"
	"image"
	"image/draw"
	_ "image/png" // what Aseprite and Tiled save
	"io/fs"
	"math"

	"github.com/orrery/orrery/render"
)

// Animation is pictures that follow one another. It has no clock of its own, so one serves any number of
// entities, and a picture that is chosen by [Client.Seconds] is the same in a replay. The zero value is plain white.
type Animation struct {
	Frames []AnimationFrame
	Plays  int // how many times it plays before it rests on its last frame; zero is for ever
}

// AnimationFrame is a picture, and how long it shows.
type AnimationFrame struct {
	Picture render.Region
	Seconds float64
}

// NewAnimation returns a loop of pictures that each show for the same time.
func NewAnimation(seconds float64, pictures ...render.Region) (a Animation) {
	for _, picture := range pictures {
		a.Frames = append(a.Frames, AnimationFrame{picture, seconds})
	}
	return a
}

// Seconds returns the length of one play.
func (a Animation) Seconds() (sum float64) {
	for _, frame := range a.Frames {
		sum += frame.Seconds
	}
	return sum
}

// At returns the picture that shows some seconds after the start.
func (a Animation) At(seconds float64) render.Region {
	if len(a.Frames) == 0 {
		return render.Region{}
	}
	length := a.Seconds()
	if a.Plays == 0 || seconds < float64(a.Plays)*length {
		seconds = math.Mod(max(seconds, 0), length)
		for _, frame := range a.Frames {
			if seconds < frame.Seconds {
				return frame.Picture
			}
			seconds -= frame.Seconds
		}
	}
	return a.Frames[len(a.Frames)-1].Picture
}

// Art puts the pictures of a game's files in its atlas, each once. They are drawn as pixel art, with hard edges.
// Make one in Game.Load.
type Art struct {
	atlas    *render.Atlas
	files    fs.FS
	images   map[string]image.Image
	pictures map[artKey]render.Region
}

// artKey is a part of a file, and where that lies in a picture which is clear around it.
type artKey struct {
	file        string
	part, whole image.Rectangle // the whole is in the file's coordinates too
}

// NewArt returns the art in a file system, such as an embed.FS.
func NewArt(atlas *render.Atlas, files fs.FS) *Art {
	return &Art{atlas, files, map[string]image.Image{}, map[artKey]render.Region{}}
}

// Picture returns a part of a PNG file, or with an empty box all of it.
func (a *Art) Picture(file string, box image.Rectangle) (render.Region, error) {
	source, err := a.open(file)
	if err != nil {
		return render.Region{}, err
	}
	if box.Empty() {
		box = source.Bounds()
	}
	return a.cut(artKey{file, box, box})
}

// Grid cuts a PNG file into pictures of one size, row by row.
func (a *Art) Grid(file string, width, height int) ([]render.Region, error) {
	source, err := a.open(file)
	if err != nil {
		return nil, err
	}
	size := source.Bounds().Size()
	if width <= 0 || height <= 0 || size.X%width != 0 || size.Y%height != 0 {
		return nil, fmt.Errorf("%s is %d×%d, which is no whole number of pictures of %d×%d", file, size.X, size.Y, width, height)
	}
	var pictures []render.Region
	for y := 0; y < size.Y; y += height {
		for x := 0; x < size.X; x += width {
			picture, err := a.Picture(file, image.Rect(x, y, x+width, y+height))
			if err != nil {
				return nil, err
			}
			pictures = append(pictures, picture)
		}
	}
	return pictures, nil
}

func (a *Art) open(file string) (image.Image, error) {
	if source := a.images[file]; source != nil {
		return source, nil
	}
	reader, err := a.files.Open(file)
	if err != nil {
		return nil, err
	}
	defer reader.Close()
	source, _, err := image.Decode(reader)
	if err != nil {
		return nil, fmt.Errorf("%s cannot be read as a PNG file: %w", file, err)
	}
	a.images[file] = source
	return source, nil
}

func (a *Art) cut(key artKey) (render.Region, error) {
	if picture, known := a.pictures[key]; known {
		return picture, nil
	}
	source, err := a.open(key.file)
	if err != nil {
		return render.Region{}, err
	}
	const largest = 4096 // texels a side, as of the atlas
	if size := key.whole.Size(); !key.part.In(source.Bounds()) || min(size.X, size.Y) <= 0 || max(size.X, size.Y) > largest {
		return render.Region{}, fmt.Errorf("%s is %d×%d, and has no picture of %d×%d at %v", key.file, source.Bounds().Dx(), source.Bounds().Dy(), size.X, size.Y, key.part.Min)
	}
	whole := image.NewRGBA(key.whole)
	draw.Draw(whole, key.part, source, key.part.Min, draw.Src)
	picture, err := a.atlas.Add(whole)
	if err != nil {
		return render.Region{}, fmt.Errorf("%s: %w", key.file, err)
	}
	a.pictures[key] = picture.Nearest()
	return a.pictures[key], nil
}
