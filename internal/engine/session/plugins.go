package session

import (
	"github.com/orrery/orrery/internal/engine/client"
	"github.com/orrery/orrery/internal/engine/pluginhost"
)

// AppendPluginStatus appends the status and hash of the client's plugins, then of the embedded server's.
func (s *Session) AppendPluginStatus(dst []pluginhost.Status) []pluginhost.Status {
	dst = s.Client.Plugins.AppendStatus(dst)
	if s.Server != nil {
		dst = s.Server.Plugins.AppendStatus(dst)
	}
	return dst
}

// AppendPluginLines appends what the screen should say: a line for each plugin, one for both sides where
// they agree, and a line for each change to the predicted systems.
func (s *Session) AppendPluginLines(dst []client.PluginLine) []client.PluginLine {
	all := s.AppendPluginStatus(nil)
	for i, status := range all {
		if status.Side == "" {
			continue
		}
		for j := i + 1; j < len(all); j++ {
			if twin := &all[j]; twin.Name == status.Name && twin.Version == status.Version && twin.State == status.State && twin.Cause == status.Cause {
				status.Side, twin.Side = "client and server", ""
			}
		}
		dst = append(dst, client.PluginLine{Text: status.String(), Warning: status.Problem()})
	}
	return s.Client.AppendAlterations(dst)
}

// AppendGizmos appends what the client's and the embedded server's plugins have drawn. Call it after Client.Frame.
func (s *Session) AppendGizmos(dst []client.Gizmo) []client.Gizmo {
	s.gizmos = s.Client.Plugins.AppendGizmos(s.gizmos[:0])
	if s.Server != nil {
		s.gizmos = s.Server.Plugins.AppendGizmos(s.gizmos)
	}
	for _, g := range s.gizmos {
		if placed, ok := s.Client.PlaceGizmo(g); ok {
			dst = append(dst, placed)
		}
	}
	return dst
}
