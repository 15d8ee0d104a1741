package marks

import (
	"time"

	"revq/internal/rules/pr"
	"revq/internal/store"
)

// Place is where the user was in a pull request's diff.
type Place = store.Place

// placeLifetime is how long a place is kept after the user last moved there.
const placeLifetime = 180 * 24 * time.Hour

// Place is zero if none is stored, or if it cannot be read: the diff then opens at its top.
func (s *Service) Place(id pr.ID) Place {
	places, _ := store.Places.List(s.store, string(id))
	if len(places) == 0 {
		return Place{}
	}
	return places[0]
}

// SavePlace replaces the pull request's place.
func (s *Service) SavePlace(id pr.ID, place Place) error {
	return s.store.Write(func(tx *store.Tx) {
		store.Places.Put(tx, string(id), "", place)
		store.Places.DeleteBefore(tx, time.Now().Add(-placeLifetime))
	})
}
