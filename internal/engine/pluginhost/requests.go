package pluginhost

import (
	"fmt"
	"slices"
	"time"

	"github.com/orrery/orrery/systems"
	"github.com/orrery/orrery/systems/plugin/abi"
)

// serve is the plugin's abi.Host. A request that makes no sense is the plugin's fault, and unloads it.
func (in *instance) serve(request, reply []byte) int {
	if !in.busy || in.fault != nil {
		return 0
	}
	r := abi.NewReader(request)
	op := abi.Take[abi.Op](&r)
	in.answer = in.answer[:0]
	answer := in.dispatch(op, &r, reply)
	if err := r.Err(); err != nil {
		in.faultf("request %d: %w", op, err)
	}
	return copy(reply, answer)
}

func (in *instance) dispatch(op abi.Op, r *abi.Reader, reply []byte) []byte {
	switch op {
	case abi.AddSystem:
		in.answerError(in.addSystem(r))
	case abi.SystemName:
		name := ""
		if handle, ok := in.systems[abi.Take[uint64](r)]; ok {
			name = handle.Name()
		}
		in.answer = abi.PutString(in.answer, name)
	case abi.SetEnabled:
		in.answer = abi.Put(in.answer, in.scope.SetEnabled(r.Text(), r.Bool()))
	case abi.Subscribe:
		in.subscribe(abi.Take[uint64](r), abi.Take[abi.Event](r))
	case abi.StartTimer:
		in.startTimer(abi.Take[uint64](r), abi.Take[time.Duration](r), r.Bool())
	case abi.SetPolicy:
		in.policy = abi.Take[uint64](r)
		in.host.updatePolicy()
	case abi.Release:
		in.forget(abi.Take[uint64](r))
	case abi.Bind, abi.Get, abi.OpenScan, abi.OpenEach, abi.NextChunk, abi.CloseScan, abi.Alive:
		return in.read(op, r, reply)
	default:
		in.command(op, r)
	}
	return in.answer
}

func (in *instance) faultf(format string, args ...any) {
	if in.fault == nil {
		in.fault = fmt.Errorf(format, args...)
	}
}

func (in *instance) answerError(err error) {
	text := ""
	if err != nil {
		text = fmt.Sprintf("%.240s", err) // characters: it has to fit a reply of 1 KiB
	}
	in.answer = abi.PutString(in.answer, text)
}

func (in *instance) addSystem(r *abi.Reader) error {
	id := abi.Take[uint64](r)
	system := systems.System{
		Name: printable(r.Text()), Description: printable(r.Text()), Phase: abi.Take[systems.Phase](r), Predicted: r.Bool(),
	}
	place := systems.Place{Relation: abi.Take[systems.Relation](r), Target: r.Text()}
	name := in.name + ":" + system.Name
	predicted := system.Predicted || in.replacesPredicted(place)
	system.Run = func(step systems.Step) {
		in.running, in.replaying = name, step.Replaying
		in.host.options.Commands.Run(name, predicted, func() {
			in.deliver(abi.Put(abi.Put(abi.Put(in.invoke(id), step.Tick), step.Delta), step.Replaying))
		})
		in.running, in.replaying = "", false
	}
	if len(in.systems) >= maxSystems {
		return fmt.Errorf("a plugin has at most %d systems", maxSystems)
	}
	in.forget(id)
	handle, err := in.scope.Insert(place, system)
	if err == nil {
		in.systems[id] = handle
	}
	return err
}

func (in *instance) replacesPredicted(place systems.Place) bool {
	return slices.ContainsFunc(in.host.options.Registry.AppendInfo(nil), func(info systems.Info) bool {
		return info.Predicted && place == systems.InsteadOf(info.Name)
	})
}

func (in *instance) subscribe(id uint64, event abi.Event) {
	switch events := in.host.options.Events; event {
	case abi.FrameCreated:
		forward(in, id, &events.FrameCreated)
	case abi.FrameReleasing:
		forward(in, id, &events.FrameReleasing)
	case abi.FrameShifted:
		forward(in, id, &events.FrameShifted)
	case abi.Crossed:
		forward(in, id, &events.Crossed)
	case abi.Arrived:
		forward(in, id, &events.Arrived)
	case abi.Joined:
		in.keep(id, events.Joined.Subscribe(func(e systems.Joined) {
			in.deliver(abi.PutString(abi.Put(in.invoke(id), e.Pawn), e.Name))
		}))
	default:
		in.faultf("there is no event %d", event)
	}
}

// forward subscribes the plugin to an event of plain data.
func forward[E any](in *instance, id uint64, event *systems.Event[E]) {
	in.keep(id, event.Subscribe(func(e E) { in.deliver(abi.Put(in.invoke(id), e)) }))
}

func (in *instance) keep(id uint64, cancel func()) {
	in.forget(id)
	in.cancels[id] = cancel
	if len(in.cancels) > maxRegistrations {
		in.faultf("it has more than %d timers and subscriptions", maxRegistrations)
	}
}

func (in *instance) forget(id uint64) {
	if handle, ok := in.systems[id]; ok {
		handle.Dispose()
		delete(in.systems, id)
	}
	if cancel, ok := in.cancels[id]; ok {
		cancel()
		delete(in.cancels, id)
		delete(in.timers, id)
	}
}
