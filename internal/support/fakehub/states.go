package fakehub

// Close has the author close it.
func (p *Pull) Close() *Pull {
	p.state = "CLOSED"
	p.event("ClosedEvent", p.Author, object{})
	return p
}

// Merge has the author merge it.
func (p *Pull) Merge() *Pull {
	p.state = "MERGED"
	p.event("MergedEvent", p.Author, object{"mergeRefName": p.Base, "subjectCommit": p.Head.brief()})
	return p
}

// Enqueue has the author add it to the merge queue.
func (p *Pull) Enqueue() *Pull {
	p.queued = true
	p.event("AddedToMergeQueueEvent", p.Author, object{})
	return p
}
