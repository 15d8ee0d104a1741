package ghclient

import (
	"maps"
	"sync"
	"time"
)

const (
	// batchTime is how long a batch should take. GitHub gives up on a request after 10 s.
	batchTime = 3 * time.Second

	// BatchSize is the most pull requests that are read in one request.
	BatchSize = 25
)

// PaceStore remembers between runs how long the host takes for each kind of item.
type PaceStore interface {
	LoadPace() map[string]time.Duration
	SavePace(map[string]time.Duration)
}

// itemKind is something that is read in batches or pages, all of which cost about the same.
type itemKind struct {
	name string
	most int // in one request
}

var (
	searchResults  = itemKind{"search result", 100}
	signalRows     = itemKind{"row", BatchSize}
	polledRows     = itemKind{"poll", BatchSize}
	checkContexts  = itemKind{"check", 400}
	listItems      = itemKind{"list item", 100}
	treeObjects    = itemKind{"tree", 100}
	blobObjects    = itemKind{"blob", 50}
	repoNames      = itemKind{"repository", 25}
	historyCommits = itemKind{"commit", 100}
)

// pace sizes batches by the time that earlier ones took.
type pace struct {
	store PaceStore // may be nil

	mu      sync.Mutex
	perItem map[string]time.Duration
	saved   map[string]time.Duration
	fastest time.Duration // of any batch: the part of a reply's time that a smaller batch would not save
}

// estimate must be called under the lock.
func (p *pace) estimate(kind itemKind) time.Duration {
	if p.perItem == nil {
		p.perItem = map[string]time.Duration{}
		if p.store != nil {
			maps.Copy(p.perItem, p.store.LoadPace())
		}
		p.saved = maps.Clone(p.perItem)
	}
	if known := p.perItem[kind.name]; known > 0 {
		return known
	}
	return batchTime / time.Duration(kind.most)
}

func sizeAt(kind itemKind, perItem time.Duration) int {
	return min(max(int(batchTime/max(perItem, 1)), 1), kind.most)
}

// size is how many items to ask for at once.
func (p *pace) size(kind itemKind) int {
	p.mu.Lock()
	defer p.mu.Unlock()
	return sizeAt(kind, p.estimate(kind))
}

// answered learns from a reply. The estimate so far weighs as much as a full batch, so that one slow
// reply to a small request changes little.
func (p *pace) answered(kind itemKind, items int, took time.Duration) {
	p.learn(kind, func(estimate time.Duration) time.Duration {
		if p.fastest == 0 || took < p.fastest {
			p.fastest = took
		}
		const longestRoundTrip = time.Second
		forItems := took - min(p.fastest, longestRoundTrip)
		weight := time.Duration(sizeAt(kind, estimate))
		average := (estimate*weight + forItems) / (weight + time.Duration(items))
		// Batches grow by steps, so as not to run straight into the next timeout.
		floor := estimate * 4 / 5
		// A request may be slow whatever its size, so only a timeout goes below a fifth of the most.
		ceiling := max(estimate, batchTime/time.Duration(kind.most/5))
		return min(max(average, floor), ceiling)
	})
}

// timedOut learns from a request that was too large. The next is at most half its size.
func (p *pace) timedOut(kind itemKind, items int, took time.Duration) {
	if items <= 1 {
		return // that says something of the item, and nothing of batches
	}
	p.learn(kind, func(estimate time.Duration) time.Duration {
		perItem := max(took, 2*batchTime) / time.Duration(items)
		return max(estimate, min(perItem, batchTime))
	})
}

func (p *pace) learn(kind itemKind, revise func(estimate time.Duration) time.Duration) {
	p.mu.Lock()
	defer p.mu.Unlock()
	// Any quicker is a full batch all the same, and would only make the next slow reply count for less.
	quickest := batchTime / time.Duration(kind.most)
	revised := max(revise(p.estimate(kind)), quickest)
	p.perItem[kind.name] = revised
	if p.store != nil && sizeAt(kind, revised) != sizeAt(kind, p.saved[kind.name]) {
		p.saved = maps.Clone(p.perItem)
		p.store.SavePace(p.saved)
	}
}

// BatchSizes is how much one request should ask for, by the time that this host's replies take.
type BatchSizes struct {
	Rows   int // for Rows
	Polls  int // for Pulses
	Checks int // for Jobs, summed over its pull requests
}

// BatchSizes gives the present sizes.
func (c *Client) BatchSizes() BatchSizes {
	return BatchSizes{
		Rows:   c.pace.size(signalRows),
		Polls:  c.pace.size(polledRows),
		Checks: c.pace.size(checkContexts),
	}
}
