package main

import (
	"strconv"

	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/play"
)

func (s *side) drawHUD(c *play.Client, h *play.HUD) {
	me := c.Focus()
	if me == nil {
		return
	}
	bag, _ := bags.Drawn(me)
	h.Panel(play.Right, 120, func(p *play.Panel) {
		p.Picture(s.icons[s.item], 48)
		p.Pair(itemNames[s.item], strconv.Itoa(bag[s.item]))
		if p.Button("Bag") {
			s.bagOpen = true
		}
	})
	if s.seeking {
		room := s.rooms[s.room]
		in, state := me.Drawn()
		distance := fmath.Len(fmath.Sub(frames.Local(room.Centre), state.Point()))
		h.Mark(play.Mark{Name: room.Name, In: in, At: frames.Local(room.Centre), Distance: distance, Goal: true})
	}
	if s.bagOpen && !h.Dialog("Bag", 360, func(p *play.Panel) { s.fillBag(c, p, bag) }) {
		s.bagOpen = false
	}
}

func (s *side) fillBag(c *play.Client, p *play.Panel, bag Bag) {
	var icons []play.Icon
	for sort, count := range bag {
		icons = append(icons, play.Icon{Picture: s.icons[sort], Name: itemNames[sort], Badge: strconv.Itoa(count)})
	}
	if p.Icons(&s.item, icons...) {
		s.bagOpen = false
	}

	p.Text("Show the way to")
	var rooms []string
	for _, room := range s.rooms {
		rooms = append(rooms, room.Name)
	}
	if p.List(&s.room, 4, rooms...) {
		s.seeking, s.bagOpen = true, false
	}

	p.Space()
	p.Slider("Reach of the lamp, m", &s.lamp, 3, 16, 0.5)

	p.Space()
	entered := p.Field(&s.note)
	if (p.Button("Write it") || entered) && s.note.Text != "" {
		if err := chalk.Send(c.World(), s.note.Text); err != nil {
			c.Notify("The note was not written: " + err.Error())
			return
		}
		s.note.Text, s.bagOpen = "", false
	}
}
