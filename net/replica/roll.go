package replica

// tracked is what a Sender knows of one entity.
type tracked struct {
	id        ID
	base      uint32 // the newest acknowledged snapshot that held it
	sentIn    uint32
	worth     float32
	priority  float32
	baseIndex uint16
	present   bool
	stale     bool // the client lacks its newest state, and none is on the way
	listed    bool // in Sender.waiting
}

const pageSize = 64

// roll holds tracked entities in pages of neighbouring ids. Every client is
// told of every change, mostly in the order of ids, and a map lookup for each
// would be the largest cost of a busy server's tick.
type roll struct {
	pages      map[ID]*page
	last       *page // nil if there is no such page
	lastNumber ID    // one more than its number, so that zero is none
}

type page struct {
	entities [pageSize]tracked
	count    int
}

func (r *roll) page(id ID) *page {
	if number := id/pageSize + 1; number != r.lastNumber {
		r.last, r.lastNumber = r.pages[number], number
	}
	return r.last
}

func (r *roll) find(id ID) *tracked {
	if p := r.page(id); p != nil && p.entities[id%pageSize].present {
		return &p.entities[id%pageSize]
	}
	return nil
}

func (r *roll) add(id ID) *tracked {
	if r.page(id) == nil {
		if r.pages == nil {
			r.pages = map[ID]*page{}
		}
		r.last = new(page)
		r.pages[r.lastNumber] = r.last
	}
	t := &r.last.entities[id%pageSize]
	if !t.present {
		*t = tracked{id: id, present: true, worth: 1, listed: t.listed}
		r.last.count++
	}
	return t
}

func (r *roll) remove(id ID) {
	if t := r.find(id); t != nil {
		t.present, t.stale = false, false
		if r.last.count--; r.last.count == 0 {
			delete(r.pages, r.lastNumber)
			r.last = nil
		}
	}
}
