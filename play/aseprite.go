package play

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"image"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/orrery/orrery/internal/suggest"
)

type asepriteFile struct {
	Frames asepriteFrames
	Meta   struct {
		Image     string
		FrameTags []asepriteTag
	}
}

type asepriteBox struct{ X, Y, W, H int }

type asepriteFrame struct {
	Frame                        asepriteBox // in the sheet
	SpriteSourceSize, SourceSize asepriteBox // that part's place in the frame before it was trimmed, and the size of that
	Rotated                      bool
	Duration                     float64 // ms
}

type asepriteTag struct {
	Name, Direction string
	From, To        int
	Repeat          json.Number // which Aseprite writes as text
}

// asepriteFrames reads both of the export's forms, "Array" and "Hash". The order of a hash is that of the frames, and its names do not sort.
type asepriteFrames []asepriteFrame

func (f *asepriteFrames) UnmarshalJSON(data []byte) error {
	if !bytes.HasPrefix(data, []byte("{")) {
		return json.Unmarshal(data, (*[]asepriteFrame)(f))
	}
	decoder := json.NewDecoder(bytes.NewReader(data))
	if _, err := decoder.Token(); err != nil {
		return err
	}
	for decoder.More() {
		if _, err := decoder.Token(); err != nil {
			return err
		}
		var frame asepriteFrame
		if err := decoder.Decode(&frame); err != nil {
			return err
		}
		*f = append(*f, frame)
	}
	return nil
}

// Aseprite reads the JSON file of a sprite sheet that Aseprite has exported, and the picture that it names. It returns
// an animation for each tag, and under the name "" one of all the frames. It fails if any of the needed tags is missing.
func (a *Art) Aseprite(file string, needed ...string) (map[string]Animation, error) {
	animations, err := a.readAseprite(file)
	if err != nil {
		return nil, fmt.Errorf("the sprite sheet %s: %w", file, err)
	}
	for _, tag := range needed {
		if _, has := animations[tag]; !has {
			hint := cmp.Or(suggest.Hint(tag, slices.Sorted(maps.Keys(animations))), "; was it exported with Tags ticked?")
			return nil, fmt.Errorf("the sprite sheet %s has no tag %q%s", file, tag, hint)
		}
	}
	return animations, nil
}

func (a *Art) readAseprite(file string) (map[string]Animation, error) {
	var sheet asepriteFile
	data, err := fs.ReadFile(a.files, file)
	if err == nil {
		data, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	}
	if err == nil {
		err = json.Unmarshal(data, &sheet)
	}
	if err != nil {
		return nil, err
	}
	if len(sheet.Frames) == 0 {
		return nil, errors.New("it has no frames")
	}
	var all Animation
	picture := a.findSheet(file, sheet.Meta.Image)
	for i, frame := range sheet.Frames {
		if frame.Rotated {
			return nil, fmt.Errorf("frame %d is stored turned; export the sheet without rotation", i)
		}
		part := image.Rect(0, 0, frame.Frame.W, frame.Frame.H).Add(image.Pt(frame.Frame.X, frame.Frame.Y))
		// A trimmed frame gets its clear margin back, so that all of a sprite's frames line up.
		whole := image.Rect(0, 0, frame.SourceSize.W, frame.SourceSize.H).Add(part.Min).Sub(image.Pt(frame.SpriteSourceSize.X, frame.SpriteSourceSize.Y))
		if frame.SpriteSourceSize.W > 0 { // "Inner padding" is part of the frame, on every side
			whole = whole.Add(part.Size().Sub(image.Pt(frame.SpriteSourceSize.W, frame.SpriteSourceSize.H)).Div(2))
		}
		if whole.Empty() {
			whole = part
		}
		region, err := a.cut(artKey{picture, part, whole})
		if err != nil {
			return nil, fmt.Errorf("frame %d: %w", i, err)
		}
		const usual = 100 // ms, as for a new frame in Aseprite
		all.Frames = append(all.Frames, AnimationFrame{region, cmp.Or(max(frame.Duration, 0), usual) / 1000})
	}
	animations := map[string]Animation{"": all}
	for _, tag := range sheet.Meta.FrameTags {
		if _, taken := animations[tag.Name]; taken && tag.Name != "" {
			return nil, fmt.Errorf("it has two tags named %q", tag.Name)
		}
		animations[tag.Name], err = tag.animation(all.Frames)
		if err != nil {
			return nil, fmt.Errorf("tag %q: %w", tag.Name, err)
		}
	}
	return animations, nil
}

// findSheet returns the path of the picture. Some versions of Aseprite write its whole path on the artist's
// machine, and none if it was not exported along with the JSON file.
func (a *Art) findSheet(file, named string) string {
	if named == "" {
		return strings.TrimSuffix(file, path.Ext(file)) + ".png"
	}
	named = strings.ReplaceAll(named, `\`, "/")
	beside := path.Join(path.Dir(file), named)
	if _, err := fs.Stat(a.files, beside); err == nil {
		return beside
	}
	return path.Join(path.Dir(file), path.Base(named))
}

func (tag asepriteTag) animation(all []AnimationFrame) (Animation, error) {
	if tag.From < 0 || tag.From > tag.To || tag.To >= len(all) {
		return Animation{}, fmt.Errorf("it is of frames %d to %d, and there are %d; export the sheet without Ignore Empty", tag.From, tag.To, len(all))
	}
	repeat, err := strconv.ParseUint(cmp.Or(tag.Repeat.String(), "0"), 10, 16)
	if err != nil {
		return Animation{}, fmt.Errorf("it cannot repeat %s times", tag.Repeat)
	}
	there := slices.Clone(all[tag.From : tag.To+1])
	back := slices.Clone(there)
	slices.Reverse(back)
	if strings.HasSuffix(tag.Direction, "reverse") {
		there, back = back, there
	}
	switch tag.Direction {
	case "", "forward", "reverse":
		return Animation{there, int(repeat)}, nil
	case "pingpong", "pingpong_reverse":
		return pingPong(there, back, int(repeat)), nil
	}
	return Animation{}, fmt.Errorf("the direction %q is unknown", tag.Direction)
}

// pingPong shows the frame at each turn once. Aseprite counts each way as one repeat.
func pingPong(there, back []AnimationFrame, repeat int) Animation {
	if repeat == 0 {
		return Animation{Frames: slices.Concat(there, back[1:max(len(back)-1, 1)])}
	}
	frames := slices.Clone(there)
	for range repeat - 1 {
		frames = append(frames, back[1:]...)
		there, back = back, there
	}
	return Animation{frames, 1}
}
