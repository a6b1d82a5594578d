package replica

// tracked is what a Sender knows of one entity.
type tracked struct {
	due       float64 // by Sender.now, if it is stale
	wait      float32 // from going stale to being due
	base      uint32  // the newest acknowledged snapshot that held it
	sentIn    uint32
	baseIndex uint16
	present   bool
	stale     bool // the client lacks its newest state, and none is on the way
}

const pageSize = 64

// roll holds tracked entities in pages of neighbouring ids, which keeps its map small enough to stay in the cache.
type roll struct {
	count      int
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
		*t = tracked{present: true, wait: 1}
		r.last.count++
		r.count++
	}
	return t
}

func (r *roll) remove(id ID) {
	if t := r.find(id); t != nil {
		t.present = false
		r.count--
		if r.last.count--; r.last.count == 0 {
			delete(r.pages, r.lastNumber)
			r.last = nil
		}
	}
}
