package architecture

import (
	"io/fs"
	"os"
	"path"
	"regexp"
	"strings"
	"testing"
)

// oneLine takes out the indentation and the breaks, which differ between a page and a function's body.
func oneLine(code string) string { return " " + strings.Join(strings.Fields(code), " ") + " " }

// exampleCode returns all the code of Example tests and of the example games.
func exampleCode(t *testing.T, source fs.FS) string {
	t.Helper()
	var all strings.Builder
	err := fs.WalkDir(source, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		if entry.IsDir() && name != "." && entry.Name()[0] == '.' {
			return fs.SkipDir
		}
		isExampleTest, _ := path.Match("example*_test.go", entry.Name())
		if !isExampleTest && (!strings.HasPrefix(name, "examples/") || path.Ext(name) != ".go") {
			return nil
		}
		text, err := fs.ReadFile(source, name)
		all.WriteString(oneLine(string(text)))
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return all.String()
}

func TestTheGuidesShowOnlyCodeThatRuns(t *testing.T) {
	source := os.DirFS("../..")
	examples := exampleCode(t, source)
	for _, guide := range []string{"docs/play.md", "docs/screens.md", "docs/sim.md"} {
		page, err := fs.ReadFile(source, guide)
		if err != nil {
			t.Fatal(err)
		}
		blocks := regexp.MustCompile("(?s)```go\r?\n(.*?)```").FindAllStringSubmatch(string(page), -1)
		if len(blocks) == 0 {
			t.Errorf("%s has no code", guide)
		}
		for _, block := range blocks {
			if !strings.Contains(examples, oneLine(block[1])) {
				t.Errorf("%s has code that is in no example*_test.go, and not under examples/:\n%s", guide, block[1])
			}
		}
	}
}
