package pluginhost

import (
	"errors"
	"fmt"
	"slices"

	"github.com/orrery/orrery/systems"
	"github.com/orrery/orrery/systems/plugin"
	"github.com/orrery/orrery/systems/plugin/abi"
)

func (h *Host) reload(c candidate) error {
	err := c.err
	if err == nil {
		err = h.install(c.slot, c.instance)
	}
	switch {
	case err == nil:
		c.slot.status.Reloads++
		h.report(c.slot, Reloaded, "")
		c.instance.drain()
	case c.slot.current != nil:
		h.report(c.slot, Stale, err.Error())
	default:
		h.report(c.slot, Failed, err.Error())
	}
	return err
}

// install enables a version, and only then releases the one before it.
func (h *Host) install(s *slot, in *instance) error {
	if other := h.find(in.name); other != nil && other != s {
		in.guest.Close()
		return fmt.Errorf("the name %s is taken by the plugin from %s", in.name, other.status.Source)
	}
	var handover []byte
	if old := s.current; old != nil && old.name == in.name {
		in.scope = old.scope.Successor()
		handover, _ = old.call(old.begin(abi.Save)) // a predecessor that fails here is reported, and hands over nothing
	} else {
		in.scope = h.options.Registry.NewScope(in.name)
		handover = in.inherit()
	}
	reply, err := in.call(abi.PutString(abi.Put(in.begin(abi.Enable), h.options.Side), handover))
	if r := abi.NewReader(reply); err == nil {
		if failure := r.Text(); failure != "" {
			err = errors.New(failure)
		}
	}
	if err != nil {
		in.release()
		return err
	}
	in.nameLostTimers()
	h.retire(s)
	s.current, in.slot = in, s
	s.status.Name = in.name
	s.status.Version = in.version
	s.status.Hash = in.hash
	h.updatePolicy()
	return nil
}

// retire disables and releases whatever runs in the slot.
func (h *Host) retire(s *slot) {
	if in := s.current; in != nil {
		_, _ = in.call(in.begin(abi.Disable)) // call reports a failure
		in.release()
	}
}

func (h *Host) updatePolicy() {
	if slices.ContainsFunc(h.slots, func(s *slot) bool { return s.current != nil && s.current.policy != 0 }) {
		h.options.Commands.SetCrossingPolicy(h.judge)
	} else {
		h.options.Commands.SetCrossingPolicy(nil)
	}
}

func (h *Host) judge(crossing systems.Crossed) plugin.Verdict {
	verdict := plugin.Allow
	for _, s := range h.slots {
		if in := s.current; in != nil && in.policy != 0 && !in.busy {
			reply, _ := in.call(abi.Put(in.invoke(in.policy), crossing)) // a plugin that fails has no say
			r := abi.NewReader(reply)
			verdict = max(verdict, min(abi.Take[plugin.Verdict](&r), plugin.Veto))
			in.drain()
		}
	}
	return verdict
}
