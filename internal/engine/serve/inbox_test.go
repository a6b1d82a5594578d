package serve

import (
	"log/slog"
	"os"
	"strings"
	"testing"

	"github.com/orrery/orrery/internal/engine/server"
)

func TestTheFolderOfReportsIsBoundedAcrossRestarts(t *testing.T) {
	bundle, err := os.ReadFile("../replay/testdata/format1-tour.zip")
	if err != nil {
		t.Fatal(err)
	}
	folder := t.TempDir()
	for i := range 3 {
		in := openInbox(folder, int64(2*len(bundle)), slog.New(slog.DiscardHandler))
		in.take(server.Report{From: "../Ann", Bundle: bundle, Answer: func(refusal error) { err = refusal }})
		in.close()
		if files, _ := os.ReadDir(folder); len(files) != min(i+1, 2) || len(in.list()) != len(files) || (i == 2) != (err != nil) {
			t.Fatalf("report %d leaves %v: %v", i, files, err)
		}
	}
	if !strings.Contains(err.Error(), "folder has reached") {
		t.Error(err)
	}
}
