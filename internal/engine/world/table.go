package world

// idPage is how many neighbouring ids share a page.
const idPage = 256

// table finds entities by id. The server's ids rise from one, so most need no map, whose
// lookups would be a tenth of a busy tick.
type table struct {
	pages  []*page
	others map[ID]*Entity
	count  int
}

type page struct {
	entities [idPage]*Entity
	count    int
}

// pagedIDs bounds the list of pages, whatever ids a server sends.
const pagedIDs ID = 1 << 24

func (t *table) get(id ID) *Entity {
	if id >= pagedIDs {
		return t.others[id]
	}
	if number := int(id / idPage); number < len(t.pages) && t.pages[number] != nil {
		return t.pages[number].entities[id%idPage]
	}
	return nil
}

func (t *table) add(e *Entity) {
	t.count++
	if e.ID >= pagedIDs {
		t.others[e.ID] = e
		return
	}
	number := int(e.ID / idPage)
	t.pages = append(t.pages, make([]*page, max(number+1-len(t.pages), 0))...)
	if t.pages[number] == nil {
		t.pages[number] = &page{}
	}
	t.pages[number].entities[e.ID%idPage] = e
	t.pages[number].count++
}

func (t *table) remove(id ID) {
	t.count--
	if id >= pagedIDs {
		delete(t.others, id)
		return
	}
	p := t.pages[id/idPage]
	p.entities[id%idPage] = nil
	p.count--
	if p.count == 0 {
		t.pages[id/idPage] = nil
	}
}

// all yields every entity, in no fixed order.
func (t *table) all(yield func(*Entity) bool) {
	for _, p := range t.pages {
		for i := 0; p != nil && i < idPage; i++ {
			if e := p.entities[i]; e != nil && !yield(e) {
				return
			}
		}
	}
	for _, e := range t.others {
		if !yield(e) {
			return
		}
	}
}
