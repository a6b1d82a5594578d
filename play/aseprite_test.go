package play

import (
	"bytes"
	"fmt"
	"image"
	"image/png"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/orrery/orrery/render"
)

const tags = `{"name": "walk", "from": 9, "to": 11, "direction": "forward", "color": "#000000ff"},
	{"name": "back", "from": 0, "to": 2, "direction": "reverse", "repeat": "1"},
	{"name": "sway", "from": 0, "to": 2, "direction": "pingpong"},
	{"name": "nod", "from": 0, "to": 2, "direction": "pingpong_reverse", "repeat": "2"}`

// exported returns a sheet of twelve frames, each trimmed to 2×2 from 4×6. Frame 10 shows twice as long.
func exported(hash bool) string {
	var frames []string
	for i := range 12 {
		frame := fmt.Sprintf(`"frame": {"x": %d, "y": 0, "w": 2, "h": 2}, "rotated": false, "trimmed": true,
			"spriteSourceSize": {"x": 1, "y": 3, "w": 2, "h": 2}, "sourceSize": {"w": 4, "h": 6}, "duration": %d`, 2*i, map[bool]int{false: 100, true: 200}[i == 10])
		if hash {
			frames = append(frames, fmt.Sprintf(`"hero %d.aseprite": {%s}`, i, frame))
		} else {
			frames = append(frames, fmt.Sprintf(`{"filename": "hero %d.aseprite", %s}`, i, frame))
		}
	}
	form := map[bool]string{false: "[%s]", true: "{%s}"}[hash]
	return fmt.Sprintf(`{"frames": `+form+`, "meta": {"image": "hero.png", "frameTags": [%s]}}`, strings.Join(frames, ",\n"), tags)
}

func artOf(text string) *Art {
	var sheet bytes.Buffer
	_ = png.Encode(&sheet, image.NewRGBA(image.Rect(0, 0, 24, 2))) // a buffer does not fail
	return NewArt(render.NewAtlas(), fstest.MapFS{"art/hero.json": {Data: []byte(text)}, "art/hero.png": {Data: sheet.Bytes()}})
}

func TestAsepriteIsReadAsItIsSaved(t *testing.T) {
	for form, text := range map[string]string{
		"array": exported(false), "hash": exported(true),
		"Windows": "\ufeff" + strings.NewReplacer("\n", "\r\n", `"hero.png"`, `"C:\\Users\\me\\hero.png"`).Replace(exported(true)),
	} {
		art := artOf(text)
		animations, err := art.Aseprite("art/hero.json", "walk")
		if err != nil {
			t.Fatalf("%s: %v", form, err)
		}
		// frameAt finds a picture by the part of the sheet that it was cut from.
		frameAt := func(picture render.Region) int {
			for key, cut := range art.pictures {
				if cut == picture && key.whole == image.Rect(-1, -3, 3, 3).Add(key.part.Min) {
					return key.part.Min.X / 2
				}
			}
			return -1
		}
		for tag, want := range map[string][]int{
			"": {0, 1, 2, 3, 4, 5, 6}, "walk": {9, 10, 10, 11, 9, 10, 10}, "back": {2, 1, 0, 0, 0, 0, 0},
			"sway": {0, 1, 2, 1, 0, 1, 2}, "nod": {2, 1, 0, 1, 2, 2, 2},
		} {
			var got []int
			for tenth := range want {
				got = append(got, frameAt(animations[tag].At(0.05+0.1*float64(tenth))))
			}
			if !slices.Equal(got, want) {
				t.Errorf("%s: %q shows the frames %v, want %v", form, tag, got, want)
			}
		}
	}
}

func TestAFaultInASheetIsNamed(t *testing.T) {
	for words, change := range map[string][2]string{
		`no tag "walk"`:         {`"walk"`, `"Walk"`},
		"frames 9 to 12":        {`"to": 11`, `"to": 12`},
		"frame 11: art/hero.pn": {`"x": 22`, `"x": 23`},
		"art/gone.png":          {"hero.png", "gone.png"},
		"stored turned":         {`"rotated": false`, `"rotated": true`},
		`two tags named "walk"`: {`"back"`, `"walk"`},
	} {
		_, err := artOf(strings.Replace(exported(true), change[0], change[1], 1)).Aseprite("art/hero.json", "walk")
		if err == nil || !strings.Contains(err.Error(), words) {
			t.Errorf("got %v, want %q", err, words)
		}
	}
}

func FuzzAseprite(f *testing.F) {
	f.Add(exported(true))
	f.Add(exported(false))
	f.Fuzz(func(t *testing.T, text string) {
		animations, _ := artOf(text).Aseprite("art/hero.json")
		for tag, animation := range animations {
			if animation.At(1.5) == (render.Region{}) {
				t.Errorf("%q has no picture", tag)
			}
		}
	})
}
