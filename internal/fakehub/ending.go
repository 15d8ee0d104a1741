package fakehub

// End gives the pull request the state MERGED or CLOSED, as someone else would.
func (p *Pull) End(state string) *Pull {
	p.state = state
	p.updated = p.repo.hub.now()
	return p
}
