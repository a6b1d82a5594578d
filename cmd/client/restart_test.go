package main

import (
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"
)

// heavy has enough props for a save to take a while. Its players start too far apart to predict each other.
const heavy = "[[spawn]]\nposition = [0, 0]\nspread = 1000\n[[prop]]\nposition = [5000, 0]\ncount = 20000\nspread = [2000, 2000]\nasleep = true\n"

func TestAKilledServerLeadsEachPlayerBackToTheirPawn(t *testing.T) {
	const kills = 4
	dir, dice := t.TempDir(), rand.New(rand.NewPCG(1, 2))
	write(t, dir, "w.toml", heavy)
	serve := func() *process {
		_ = os.Remove(filepath.Join(dir, "invite")) // there is none at first
		p := newProcess(t, dir, "", strings.Fields("serve --scenario w.toml --state state --invite-file invite --record world.orec")...)
		p.await("invite", "\n")
		return p
	}
	server := serve()
	invite := server.read("invite")
	var players []*process
	for range 2 { // under one name
		p := headless(t, t.TempDir(), "--name Ann --fps 10 --identity me --motion motion.csv --join "+invite)
		players = append(players, p)
		server.await("stderr", map[int]string{1: "joined player=Ann", 2: `joined player="Ann 2"`}[len(players)])
	}
	time.Sleep(time.Second) // for the first save

	for kill := range kills {
		time.Sleep(time.Duration(dice.IntN(1500)) * time.Millisecond)
		for inSave := kill%2 == 0; inSave; time.Sleep(50 * time.Microsecond) {
			_, err := os.Stat(filepath.Join(dir, "state", "world.save.partial"))
			inSave = err != nil
		}
		_ = server.Process.Kill() // Wait tells
		_ = server.Wait()
		if server = serve(); server.read("invite") != invite {
			t.Fatalf("the invite was %s and is %s", invite, server.read("invite"))
		}
		server.await("stderr", "joined player=Ann")
		server.await("stderr", `joined player="Ann 2"`)
	}
	time.Sleep(time.Second)
	for _, p := range players {
		p.interrupt().exits(0, "joined again")
	}
	server.interrupt().exits(0, "went on from the saved world")

	// Each predicts their own pawn, and no other.
	seen := map[string]bool{}
	for i, p := range players {
		own := map[string]bool{}
		for _, row := range regexp.MustCompile(`,(\d+),pawn,.*,predicted\n`).FindAllStringSubmatch(p.read("motion.csv"), -1) {
			own[row[1]], seen[row[1]] = true, true
		}
		if len(own) != 1 || len(seen) != i+1 {
			t.Errorf("player %d had the pawns %v", i, own)
		}
	}
	command(t, dir, "replay --verify world-2.orec").exits(0, "cut short")
	command(t, dir, "replay --verify world.orec").exits(0, "ticks match")
}
