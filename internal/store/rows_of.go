package store

import (
	"slices"
	"strings"

	"revq/internal/rules/pr"
)

// RowsOf returns every stored row of a repository, whichever query brought it.
func (s *Store) RowsOf(repo string) []*pr.Pull {
	prefix := strings.ToLower(repo) + "#"
	keys := s.current.Load().cache.keysFrom(rowTable.cacheKey(prefix))
	for i, rest := range keys {
		keys[i] = prefix + rest
	}
	return slices.DeleteFunc(s.Rows(keys), func(row *pr.Pull) bool { return row == nil })
}

// keysFrom lists what follows a prefix, in each key that has it.
func (c *cache) keysFrom(prefix string) (rests []string) {
	db := c.database()
	if db == nil {
		return nil
	}
	// A range, unlike LIKE, is answered by the index.
	rows, err := db.Query("SELECT key FROM entries WHERE key >= ? AND key < ? AND part = 0", prefix, prefix+"\x7f")
	if err != nil {
		c.report(db, err)
		return nil
	}
	defer rows.Close()
	for rows.Next() {
		var key string
		if rows.Scan(&key) == nil {
			rests = append(rests, strings.TrimPrefix(key, prefix))
		}
	}
	return rests
}
