package pulls

import (
	"context"
	"sync"
	"time"

	"revq/ghclient"
	"revq/internal/rules/owners"
	"revq/internal/service/flight"
	"revq/internal/store"
)

// teamsLife is how long the user's teams are taken to stay the same.
const teamsLife = 6 * time.Hour

// teams are the user's, as last read. The zero value knows of none, and rules out none.
type teams struct {
	owners.Person
	ReadAt time.Time
}

var teamsTable = store.Table[teams]{Name: "teams"}

// knownTeams spares each row a read of the cache.
type knownTeams struct {
	mu      sync.Mutex
	byLogin map[string]teams
}

func (s *Service) storedTeams() teams {
	s.teams.mu.Lock()
	defer s.teams.mu.Unlock()
	known, isLoaded := s.teams.byLogin[s.Login()]
	if !isLoaded {
		known, _ = teamsTable.Get(s.store, "")
		s.teams.byLogin = map[string]teams{s.Login(): known}
	}
	return known
}

// HasTeams reports whether the user's teams have been read of late.
func (s *Service) HasTeams() bool { return time.Since(s.storedTeams().ReadAt).Abs() < teamsLife }

// ReadTeams makes sure that they have. A token that may not see them is no error: they stay unknown.
func (s *Service) ReadTeams(ctx context.Context) error {
	if s.HasTeams() {
		return nil
	}
	person, err := flight.Do(ctx, &s.flights, "teams", func() (owners.Person, error) { return s.github.Memberships(ctx) })
	if err != nil && !ghclient.Is(err, ghclient.Forbidden, ghclient.Missing) {
		return err
	}
	read := teams{Person: person, ReadAt: time.Now()}
	teamsTable.Put(s.store, "", read)
	s.teams.mu.Lock()
	s.teams.byLogin = map[string]teams{s.Login(): read}
	s.teams.mu.Unlock()
	s.store.Announce()
	return nil
}
