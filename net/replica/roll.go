package replica

// tracked is what a Sender knows of one entity.
type tracked struct {
	due     float64 // by Sender.now, if it is stale
	wait    float32 // from going stale to being due
	base    uint32  // the newest acknowledged snapshot that held it
	baseAt  span
	sentIn  uint32
	present bool
	stale   bool // the client lacks its newest state, and none is on the way
}

const (
	pageSize = 64
	// listedPages bounds the list of a roll to 32 kB.
	listedPages = 4096
)

// roll holds tracked entities in pages of neighbouring ids. Ids mostly rise from one, and those need no map.
type roll struct {
	count  int
	listed []*page
	others map[ID]*page
}

type page struct {
	entities [pageSize]tracked
	present  uint8
}

func (r *roll) page(id ID) *page {
	if number := id / pageSize; int(number) < len(r.listed) {
		return r.listed[number]
	}
	return r.others[id/pageSize]
}

func (r *roll) setPage(id ID, p *page) {
	switch number := id / pageSize; {
	case number < listedPages:
		r.listed = append(r.listed, make([]*page, max(int(number)+1-len(r.listed), 0))...)
		r.listed[number] = p
	case p == nil:
		delete(r.others, number)
	case r.others == nil:
		r.others = map[ID]*page{number: p}
	default:
		r.others[number] = p
	}
}

func (r *roll) find(id ID) *tracked {
	if p := r.page(id); p != nil && p.entities[id%pageSize].present {
		return &p.entities[id%pageSize]
	}
	return nil
}

func (r *roll) add(id ID) *tracked {
	p := r.page(id)
	if p == nil {
		p = new(page)
		r.setPage(id, p)
	}
	t := &p.entities[id%pageSize]
	if !t.present {
		*t = tracked{present: true, wait: 1}
		p.present++
		r.count++
	}
	return t
}

func (r *roll) remove(id ID) {
	if t := r.find(id); t != nil {
		p := r.page(id)
		t.present = false
		r.count--
		p.present--
		if p.present == 0 {
			r.setPage(id, nil)
		}
	}
}
