package play

import (
	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/internal/engine/client"
	"github.com/orrery/orrery/internal/engine/world"
)

// Rebake is [Bake] for something that has changed, such as a hull after a blast. A worker calls bake, and the picture is
// attached to a frame under the arrival budget. Then done is called, which is the time to take the old picture down.
// The new one is the caller's to remove, unless done is told that it could not be attached.
func (c *Client) Rebake(frame *frames.Frame, bake func() Picture, done func(attached bool)) {
	client.Rebake(c.open().World, frame, func() world.Picture { return bake() }, done)
}
