package store

import "time"

var paceTable = Table[map[string]time.Duration]{Name: "pace"}

// LoadPace reads how long the host took for each kind of item.
func (s *Store) LoadPace() map[string]time.Duration {
	pace, _ := paceTable.Get(s, "")
	return pace
}

// SavePace keeps that for the next run.
func (s *Store) SavePace(pace map[string]time.Duration) { paceTable.Put(s, "", pace) }
