package systems_test

import (
	"slices"
	"testing"

	"github.com/orrery/orrery/systems"
)

func TestScopeAddsItsPrefixOnce(t *testing.T) {
	r := newRig(t)
	scope := r.NewScope("Stamina")
	for name, want := range map[string]string{"recover": "Stamina:recover", "Stamina:drain": "Stamina:drain", "orrery:x": "Stamina:orrery:x"} {
		if got := scope.MustAdd(r.system(name)).Name(); got != want {
			t.Errorf("%s became %s, want %s", name, got, want)
		}
	}
	if _, err := scope.Add(r.system("Stamina:recover")); err == nil {
		t.Error("a clash was accepted")
	}
}

func TestOriginalComesBackWithTheLastHolder(t *testing.T) {
	for _, order := range [][]int{{0, 1, 2}, {0, 2, 1}, {1, 0, 2}, {1, 2, 0}, {2, 0, 1}, {2, 1, 0}} {
		r := newRig(t)
		p, q, s := r.NewScope("P"), r.NewScope("Q"), r.NewScope("S")
		handle := r.insert(p, systems.InsteadOf("b"), r.system("p"))
		r.insert(q, systems.InsteadOf("b"), r.system("q"))
		s.SetEnabled("b", false)
		r.wantTick("a q p c")
		if b := r.info("b"); !slices.Equal(b.ReplacedBy, []string{"Q:q", "P:p"}) || !slices.Equal(b.DisabledBy, []string{"S"}) {
			t.Fatalf("listed as %+v", b)
		}
		for _, i := range order {
			if r.info("b").Enabled {
				t.Fatalf("order %v: b is back before holder %d has gone", order, i)
			}
			[]func(){handle.Dispose, q.Close, s.Close}[i]()
		}
		r.wantTick("a b c")
	}
}

func TestSwitches(t *testing.T) {
	r := newRig(t)
	if r.SetEnabled("nope", false) || !r.SetEnabled("a", false) {
		t.Fatal("SetEnabled is wrong about what exists")
	}
	r.wantTick("b c")
	p := r.NewScope("P")
	p.SetEnabled("a", true)
	p.SetEnabled("b", false)
	p.SetEnabled("c", false)
	p.SetEnabled("c", true)
	r.wantTick("a c")
	p.Close()
	r.wantTick("b c")
	r.SetEnabled("a", true)
	r.wantTick("a b c")
}

func TestReplacementOfAPredictedSystemIsPredicted(t *testing.T) {
	r := newRig(t)
	step := r.system("step")
	step.Predicted = true
	r.MustAdd(step)
	r.insert(r.NewScope("P"), systems.InsteadOf("step"), r.system("mine"))
	if r.Replay(1); !slices.Equal(r.ran, []string{"mine"}) {
		t.Errorf("replayed %v", r.ran)
	}
}

func TestSuccessorTakesNameAndPosition(t *testing.T) {
	r := newRig(t)
	old := r.NewScope("Stamina")
	old.MustAdd(r.system("recover"))
	old.MustAdd(r.system("dropped"))
	r.MustAdd(r.system("d"))
	r.wantTick("a b c recover dropped d")

	next := old.Successor()
	second := r.system("recover2")
	second.Name = "recover"
	handle := next.MustAdd(second)
	r.insert(next, systems.Before("Stamina:recover"), r.system("new"))
	r.insert(next, systems.InsteadOf("a"), r.system("a2"))
	next.SetEnabled("b", false)
	if _, err := next.Add(second); err == nil || handle.Name() != "Stamina:recover#2" {
		t.Fatalf("the successor is called %s, and adding it twice gave %v", handle.Name(), err)
	}
	r.wantTick("a b c recover dropped d")

	old.Close()
	r.wantTick("a2 c new recover2 d")
	if runs := r.info("Stamina:recover").Runs; handle.Name() != "Stamina:recover" || runs != 3 {
		t.Errorf("%s has %d runs, want Stamina:recover with 3", handle.Name(), runs)
	}
}

func TestSuccessorStaysReplacedAndSwitchedOff(t *testing.T) {
	r := newRig(t)
	register := func(s *systems.Scope) {
		for _, name := range []string{"x", "y", "z"} {
			s.MustAdd(r.system(name))
		}
	}
	old, other := r.NewScope("P"), r.NewScope("Other")
	register(old)
	r.insert(other, systems.InsteadOf("P:x"), r.system("instead"))
	other.SetEnabled("P:y", false)
	r.SetEnabled("P:z", false)
	register(old.Successor())
	old.Close()
	r.wantTick("a b c instead")
	other.Close()
	r.wantTick("a b c x y")
}

func TestSuccessorThatAsksForAnotherPlaceGetsIt(t *testing.T) {
	r := newRig(t)
	old := r.NewScope("P")
	old.MustAdd(r.system("x"))
	abandoned := old.Successor()
	r.insert(abandoned, systems.InsteadOf("a"), r.system("x"))
	abandoned.Close()
	r.wantTick("a b c x")
	r.insert(old.Successor(), systems.Before("b"), r.system("x"))
	old.Close()
	r.wantTick("a x b c")
}
