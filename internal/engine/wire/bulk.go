package wire

import (
	"math/bits"
	"slices"

	"github.com/orrery/orrery/internal/engine/codec"
	"github.com/orrery/orrery/internal/engine/world"
)

// A large section that seldom changes, such as a hull's tiles, does not travel in snapshots. They hold its checksum,
// and each change goes once, on the spawn stream, as the words that differ.

const (
	// A section of up to smallSection bytes stays in its record. So does one of up to liveSection that keeps changing.
	smallSection = 64
	liveSection  = 400
	// keptVersions is how many a client keeps of a section, since a datagram may come after later patches.
	keptVersions = 4
	// maxSectionWords bounds what a patch can make a client allocate.
	maxSectionWords = 1 << 22
)

// Patch turns the newest version of a section that a client has, or nothing, into the next.
type Patch struct {
	ID      world.ID
	Section int
	// The new version has Length words. Its last Tail are the old one's last, and the rest are the old one's first, but for the Runs.
	Length, Tail int
	Runs         []Run
}

// Run is some words of a section, from an index on.
type Run struct {
	At    int
	Words []uint64
}

func diff(old, now []uint64) (tail int, runs []Run) {
	for tail < min(len(old), len(now)) && old[len(old)-1-tail] == now[len(now)-1-tail] {
		tail++
	}
	for i, word := range now[:len(now)-tail] {
		switch last := len(runs) - 1; {
		case i < len(old) && old[i] == word:
		case last >= 0 && runs[last].At+len(runs[last].Words) == i:
			runs[last].Words = append(runs[last].Words, word)
		default:
			runs = append(runs, Run{i, []uint64{word}})
		}
	}
	return tail, runs
}

func (p *Patch) apply(old []uint64) ([]uint64, error) {
	if p.Length < 0 || p.Length > maxSectionWords || p.Tail < 0 || p.Tail > min(p.Length, len(old)) {
		return nil, codec.ErrMalformed
	}
	now := make([]uint64, p.Length)
	copy(now, old)
	copy(now[p.Length-p.Tail:], old[len(old)-p.Tail:])
	for _, run := range p.Runs {
		if run.At < 0 || run.At > p.Length-len(run.Words) {
			return nil, codec.ErrMalformed
		}
		copy(now[run.At:], run.Words)
	}
	return now, nil
}

// PackedSize returns about the bytes that some words take in a snapshot, with nothing to take their difference from.
func PackedSize(words []uint64) int {
	size := len(words)
	for _, word := range words {
		if word != 0 {
			size += 7 + bits.Len64(min(word, -word))
		}
	}
	return size / 8
}

func isBulky(words []uint64) bool {
	return len(words)*9 > smallSection && PackedSize(words) > smallSection
}

// HasBulk reports whether Shrink might change some sections.
func HasBulk(sections []uint64) bool {
	for _, words := range world.Sections(sections) {
		if isBulky(words) {
			return true
		}
	}
	return false
}

// version is a section's words at some time.
type version struct {
	number int
	sum    uint64
	words  []uint64
}

func newVersion(number int, words []uint64) version {
	return version{number, checksum(words), slices.Clone(words)}
}

func checksum(words []uint64) (sum uint64) {
	for _, word := range words {
		sum = (sum ^ word + 1) * 0x9e3779b97f4a7c15
		sum ^= sum >> 29
	}
	return sum
}

// BulkSender is what one client has been sent of large sections. The zero value is ready to use.
type BulkSender struct {
	entities map[world.ID][]*sentSection
}

type sentSection struct {
	version          // the client's newest
	seen      uint64 // the checksum at the last look
	changedAt uint64 // the last tick in which that differed
}

func (b *BulkSender) find(id world.ID, number int) *sentSection {
	for _, sent := range b.entities[id] {
		if sent.number == number {
			return sent
		}
	}
	if b.entities == nil {
		b.entities = map[world.ID][]*sentSection{}
	}
	sent := &sentSection{version: version{number: number}}
	b.entities[id] = append(b.entities[id], sent)
	return sent
}

// Spawned notes the sections that have gone with an entity's spawn.
func (b *BulkSender) Spawned(id world.ID, sections []uint64) {
	b.Forget(id)
	for number, words := range world.Sections(sections) {
		if isBulky(words) {
			b.find(id, number).version = newVersion(number, words)
		}
	}
}

// Forget drops an entity that has been taken from the client.
func (b *BulkSender) Forget(id world.ID) { delete(b.entities, id) }

// Shrink appends an entity's sections, with a reference in place of each large one. Where the client lacks
// that version it sends a patch. It reports false if send did, and the result is then not to be used.
func (b *BulkSender) Shrink(dst []uint64, id world.ID, sections []uint64, tick uint64, send func(*Patch) bool) ([]uint64, bool) {
	for number, words := range world.Sections(sections) {
		if !isBulky(words) {
			dst = world.AppendSection(dst, number, words)
			continue
		}
		sent := b.find(id, number)
		if !slices.Equal(sent.words, words) {
			if sent.keepsChanging(words, tick) {
				dst = world.AppendSection(dst, number, words)
				continue
			}
			patch := Patch{ID: id, Section: number, Length: len(words)}
			patch.Tail, patch.Runs = diff(sent.words, words)
			if !send(&patch) {
				return dst, false
			}
			sent.version = newVersion(number, words)
		}
		dst = world.AppendSection(dst, world.ReferenceSection, []uint64{uint64(number), sent.sum})
	}
	return dst, true
}

// keepsChanging reports whether a section is better off in datagrams, where a loss holds nothing up.
func (s *sentSection) keepsChanging(words []uint64, tick uint64) bool {
	sum := checksum(words)
	if sum == s.seen {
		return false
	}
	recently := s.changedAt != 0 && tick-s.changedAt <= 2*world.SnapshotInterval
	s.seen, s.changedAt = sum, tick
	return recently && PackedSize(words) <= liveSection
}

// BulkReceiver is a client's side of a BulkSender. The zero value is ready to use.
type BulkReceiver struct {
	entities map[world.ID][]version // the oldest first
}

// Spawned is as the sender's.
func (b *BulkReceiver) Spawned(id world.ID, sections []uint64) {
	b.Forget(id)
	for number, words := range world.Sections(sections) {
		if isBulky(words) {
			b.add(id, newVersion(number, words))
		}
	}
}

// Forget is as the sender's.
func (b *BulkReceiver) Forget(id world.ID) { delete(b.entities, id) }

func (b *BulkReceiver) add(id world.ID, v version) {
	if b.entities == nil {
		b.entities = map[world.ID][]version{}
	}
	versions := b.entities[id]
	versions = append(versions, v)
	newer := 0
	for i, kept := range slices.Backward(versions) {
		if kept.number != v.number {
			continue
		}
		newer++
		if newer > keptVersions {
			versions = slices.Delete(versions, i, i+1)
			break
		}
	}
	b.entities[id] = versions
}

// Patch takes a section's next version.
func (b *BulkReceiver) Patch(p *Patch) error {
	var old []uint64
	for _, v := range b.entities[p.ID] {
		if v.number == p.Section {
			old = v.words
		}
	}
	words, err := p.apply(old)
	if err == nil {
		b.add(p.ID, version{p.Section, checksum(words), words})
	}
	return err
}

// Refers reports whether some sections hold a reference.
func Refers(sections []uint64) bool {
	for number := range world.Sections(sections) {
		if number == world.ReferenceSection {
			return true
		}
	}
	return false
}

// Expand undoes Shrink. It reports false if a version has not come.
func (b *BulkReceiver) Expand(dst []uint64, id world.ID, sections []uint64) ([]uint64, bool) {
	for number, words := range world.Sections(sections) {
		if number == world.ReferenceSection {
			at := slices.IndexFunc(b.entities[id], func(v version) bool { return slices.Equal(words, []uint64{uint64(v.number), v.sum}) })
			if at < 0 {
				return dst, false
			}
			number, words = b.entities[id][at].number, b.entities[id][at].words
		}
		dst = world.AppendSection(dst, number, words)
	}
	return dst, true
}
