package bots

import (
	"context"
	"testing"
	"time"
)

func TestSixtyFourBotsInTheCrowdAreEachSentUnderTenKilobytesASecond(t *testing.T) {
	const bots, seconds = 64, 3
	g := gather(t, bots)
	g.run(4 * time.Second)
	clear(g.sent[:])
	g.run(seconds * time.Second)
	total := 0
	for _, bytes := range g.sent {
		total += bytes
	}
	if each := total / bots / seconds; each > 10_000 || each < 1000 {
		t.Errorf("each is sent %d bytes a second", each)
	}
	for _, bot := range g.bots {
		if bot.header.LateInputs > 0 || bot.snapshots < 130 {
			t.Fatalf("%s has had %d snapshots, with %d late inputs", bot.hello.Name, bot.snapshots, bot.header.LateInputs)
		}
	}
}

func TestACrowdedServerThatIsBehindSendsEveryOtherSnapshot(t *testing.T) {
	const ticks = 48
	g := gather(t, 20)
	g.run(2 * time.Second)
	bot := g.bots[0]
	before, first := bot.snapshots, g.Server.Ticks()
	// Each tick takes the time of two.
	g.Server.Run(context.Background(), g.Server.Due(ticks), func() { g.Clock.Add(2 * g.Server.Period()) })
	g.poll()
	if sent := bot.snapshots - before; g.Server.Ticks()-first < ticks || sent < ticks/6 || sent > ticks/6+1 {
		t.Errorf("%d snapshots in %d ticks", sent, g.Server.Ticks()-first)
	}
}
