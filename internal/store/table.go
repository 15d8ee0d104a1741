package store

import (
	"encoding/gob"
	"encoding/json"
	"errors"
	"strings"
)

// Table is one kind of cached value.
type Table[T any] struct {
	Name  string
	Exact bool // the values hold bytes that may not be UTF-8, which JSON would alter
}

// textHolder is an Exact value with texts that may be very long. They are stored after the rest as
// they are, because gob would copy each several times.
type textHolder[T any] interface {
	SplitTexts() (rest T, texts []string)
	JoinTexts(texts []string) T
}

// Get reads one value.
func (t Table[T]) Get(s *Store, key string) (value T, ok bool) {
	value, ok = t.GetAll(s, []string{key})[key]
	return value, ok
}

// GetAll reads the values that are there.
func (t Table[T]) GetAll(s *Store, keys []string) map[string]T {
	return t.getAll(s.current.Load().cache, keys)
}

func (t Table[T]) getAll(c *cache, keys []string) map[string]T {
	cacheKeys := make([]string, len(keys))
	for i, key := range keys {
		cacheKeys[i] = t.cacheKey(key)
	}
	values := make(map[string]T, len(keys))
	c.get(cacheKeys, func(i int, encoded string) {
		if value, err := t.decode(encoded); err == nil {
			values[keys[i]] = value
		}
	})
	return values
}

// Put writes one value.
func (t Table[T]) Put(s *Store, key string, value T) { t.PutAll(s, map[string]T{key: value}) }

// PutAll writes values in one transaction.
func (t Table[T]) PutAll(s *Store, values map[string]T) { t.putAll(s.current.Load().cache, values) }

func (t Table[T]) putAll(c *cache, values map[string]T) {
	entries := make(map[string]pieces, len(values))
	for key, value := range values {
		if encoded, err := t.encode(value); err == nil {
			entries[t.cacheKey(key)] = encoded
		}
	}
	c.put(entries)
}

func (t Table[T]) cacheKey(key string) string { return t.Name + " " + key }

// exactHeader starts an Exact value's encoding. Its texts follow.
type exactHeader[T any] struct {
	Value     T
	TextSizes []int
}

func (t Table[T]) encode(value T) (pieces, error) {
	var out strings.Builder
	if !t.Exact {
		err := json.NewEncoder(&out).Encode(value)
		return pieces{out.String()}, err
	}
	header := exactHeader[T]{Value: value}
	var texts []string
	if holder, ok := any(value).(textHolder[T]); ok {
		header.Value, texts = holder.SplitTexts()
	}
	for _, text := range texts {
		header.TextSizes = append(header.TextSizes, len(text))
	}
	err := gob.NewEncoder(&out).Encode(header)
	return append(pieces{out.String()}, texts...), err
}

func (t Table[T]) decode(encoded string) (value T, err error) {
	if !t.Exact {
		err = json.Unmarshal([]byte(encoded), &value)
		return value, err
	}
	var header exactHeader[T]
	reader := strings.NewReader(encoded) // an io.ByteReader, so gob does not read ahead
	if err := gob.NewDecoder(reader).Decode(&header); err != nil {
		return value, err
	}
	holder, ok := any(header.Value).(textHolder[T])
	if !ok {
		return header.Value, nil
	}
	rest := encoded[len(encoded)-reader.Len():]
	texts := make([]string, len(header.TextSizes))
	for i, size := range header.TextSizes {
		if size < 0 || size > len(rest) {
			return value, errors.New("a text is cut short")
		}
		texts[i] = rest[:size]
		rest = rest[size:]
	}
	return holder.JoinTexts(texts), nil
}
