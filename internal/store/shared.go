package store

import (
	"runtime"
	"weak"
)

// SharedTable is a Table of large values that nobody changes. While a value is in use anywhere in
// the process, Get returns that one, and reads no second copy from disk.
type SharedTable[T any] Table[*T]

// Get reads one value.
func (t SharedTable[T]) Get(s *Store, key string) (value *T, ok bool) {
	c := s.current.Load().cache
	cacheKey := Table[*T](t).cacheKey(key)
	result, _, _ := c.sharedReads.Do(cacheKey, func() (any, error) { return t.get(c, key), nil })
	value = result.(*T)
	return value, value != nil
}

func (t SharedTable[T]) get(c *cache, key string) *T {
	table := Table[*T](t)
	if pointer, ok := c.inUse.Load(table.cacheKey(key)); ok {
		if value := pointer.(weak.Pointer[T]).Value(); value != nil {
			return value
		}
	}
	value := table.getAll(c, []string{key})[key]
	if value != nil {
		markInUse(c, table.cacheKey(key), value)
	}
	return value
}

// Put writes one value.
func (t SharedTable[T]) Put(s *Store, key string, value *T) {
	c := s.current.Load().cache
	table := Table[*T](t)
	table.putAll(c, map[string]*T{key: value})
	markInUse(c, table.cacheKey(key), value)
}

// markInUse lets a value be found by its key for as long as something else keeps it alive.
func markInUse[T any](c *cache, key string, value *T) {
	pointer := weak.Make(value)
	c.inUse.Store(key, pointer)
	runtime.AddCleanup(value, func(key string) { c.inUse.CompareAndDelete(key, pointer) }, key)
}
