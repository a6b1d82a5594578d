package serve

import (
	"context"
	"fmt"
	"io"
	"net"
	"strings"

	"github.com/orrery/orrery/internal/engine/disk"
	"github.com/orrery/orrery/internal/engine/server"
	"github.com/orrery/orrery/net/transport"
)

// Invite returns what a desktop client joins with, and the link for browsers, which is empty without a browser build.
func (s *Service) Invite() (invite transport.Invite, link string) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return s.invite()
}

func (s *Service) invite() (invite transport.Invite, link string) {
	invite = s.listener.Invite()
	invite.Token = s.access.Credentials.Token
	if s.options.PublicHost != "" {
		_, port, _ := net.SplitHostPort(invite.Address) // a listener's address always splits
		invite.Address = net.JoinHostPort(s.options.PublicHost, port)
	}
	if s.site != nil {
		link = s.site.url + "#" + invite.Token.String()
	}
	return invite, link
}

// keepAccess writes the files that say how to come in.
func (s *Service) keepAccess() error {
	if s.keeper != nil {
		if err := s.keeper.folder.WriteAccess(s.access); err != nil {
			return err
		}
	}
	if invite, _ := s.invite(); s.options.InviteFile != "" {
		if err := disk.WriteSecret(s.options.InviteFile, []byte(invite.String()+"\n")); err != nil {
			return fmt.Errorf("cannot write the invite: %w", err)
		}
	}
	return nil
}

// changeAccess does something that changes who may come in, and keeps the outcome.
func (s *Service) changeAccess(ctx context.Context, change func(*server.Server) error) error {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	err := s.Do(ctx, func(running *server.Server) error {
		defer func() { s.access.Door = running.Door() }()
		return change(running)
	})
	if err != nil {
		return err
	}
	return s.keepAccess()
}

func (s *Service) announce() error {
	invite, link := s.invite()
	var text strings.Builder
	fmt.Fprintf(&text, "Serving %s. Join with:\n\n  %s --join %s\n\n", s.world.origin.Scenario, s.options.Client, invite)
	if s.site != nil {
		fmt.Fprintf(&text, "or in a browser:\n\n  %s\n\n", link)
	}
	if s.console != nil {
		fmt.Fprintf(&text, "Your console, which is not for the players:\n\n  %s\n\n", s.Console)
	}
	if s.site != nil && s.site.exposed {
		text.WriteString("Without encryption, browsers are let in from private networks only. For the Internet, use --tls-cert and --tls-key.\n")
	}
	if s.console != nil && s.console.exposed {
		text.WriteString("Without encryption, the console opens from private networks only. From the Internet, use a tunnel or --tls-cert.\n")
	}
	if others := s.listener.Addresses()[1:]; len(others) > 0 && s.options.PublicHost == "" {
		fmt.Fprintf(&text, "If players cannot reach that address, this machine is also at %s.\n", strings.Join(others, ", "))
	}
	if host, _, _ := net.SplitHostPort(invite.Address); net.ParseIP(host).IsLoopback() {
		text.WriteString("Only this machine can reach that address. To let others in, use --listen :7460.\n")
	}
	_, err := io.WriteString(s.options.Out, text.String())
	return err
}
