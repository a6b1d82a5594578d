package transport

import (
	"net"
	"net/netip"
	"regexp"
	"slices"
	"sync"
)

// sources counts the connections from each address.
type sources struct {
	limit    int  // zero is none
	loopback bool // it counts too, which lets tests stay on this machine

	mu     sync.Mutex
	counts map[netip.Prefix]int
}

// enter takes one of an address's places, if it has any left.
func (s *sources) enter(from netip.Addr) (leave func(), ok bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.limit == 0 || !from.IsValid() || from.IsLoopback() && !s.loopback {
		return func() {}, true
	}
	source, _ := from.Prefix(min(64, from.BitLen())) // one household has a whole /64
	if s.counts[source] >= s.limit {
		return nil, false
	}
	if s.counts == nil {
		s.counts = map[netip.Prefix]int{}
	}
	s.counts[source]++
	return func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.counts[source]--
		if s.counts[source] == 0 {
			delete(s.counts, source)
		}
	}, true
}

// hostOf reads IP:PORT. Anything else, such as a Unix socket's name, gives an address that is not valid.
func hostOf(address string) netip.Addr {
	parsed, _ := netip.ParseAddrPort(address)
	return parsed.Addr().Unmap()
}

type ownAddress struct {
	adapter string
	ip      netip.Addr
}

func ownAddresses() (all []ownAddress) {
	adapters, _ := net.Interfaces() // with none, loopback is all there is
	for _, adapter := range adapters {
		addresses, _ := adapter.Addrs()
		for _, address := range addresses {
			if network, err := netip.ParsePrefix(address.String()); err == nil && adapter.Flags&net.FlagUp != 0 {
				all = append(all, ownAddress{adapter.Name, network.Addr()})
			}
		}
	}
	return all
}

// virtualAdapter matches the networks that lead only to this machine's containers and virtual machines.
var virtualAdapter = regexp.MustCompile(`(?i)^(docker|br-|veth|virbr|vmnet|vmware|vboxnet|virtualbox|lxc|lxd|cni|podman|bridge)`)

// rank is lower for an address that other machines are likelier to reach.
func (a ownAddress) rank() (rank int) {
	if virtualAdapter.MatchString(a.adapter) {
		rank += 2
	}
	if a.ip.Is6() {
		rank++
	}
	return rank
}

// reachable replaces "every interface" with the addresses that others can dial, the likeliest first.
func reachable(local netip.AddrPort, own []ownAddress) (addresses []string) {
	ip := local.Addr().Unmap()
	if ip.IsUnspecified() {
		for _, a := range slices.SortedStableFunc(slices.Values(own), func(a, b ownAddress) int { return a.rank() - b.rank() }) {
			if a.ip.IsGlobalUnicast() && (ip.Is6() || a.ip.Is4()) {
				addresses = append(addresses, netip.AddrPortFrom(a.ip, local.Port()).String())
			}
		}
		ip = netip.AddrFrom4([4]byte{127, 0, 0, 1})
	}
	if addresses == nil {
		return []string{netip.AddrPortFrom(ip, local.Port()).String()}
	}
	return addresses
}
