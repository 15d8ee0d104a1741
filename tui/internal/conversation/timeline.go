package conversation

import (
	"fmt"
	"slices"

	"revq/internal/rules/pr"
	"revq/tui/internal/comments"
	"revq/tui/internal/keys"
	"revq/tui/internal/ui"
)

// block is a part of the tab that is drawn only when it is near the screen.
type block struct {
	key     string // names it from one list of blocks to the next
	draw    func(width int) []ui.Line
	subject comments.Subject

	open  func() // what enter does, if that is more than to fold
	hint  string
	folds bool // it is among Tab.unfolded once it has been opened

	text string         // what a search looks in, beside the subject's message
	shut func() []block // those that it stands for while it is folded
}

const newsKey = "news"

// timeline lists the blocks of one pull request, as the tab and its board are set now.
type timeline struct {
	*Tab
	lastVisit  pr.Visit
	isNew      []bool // by event
	begunIn    map[pr.ID][]*pr.Thread
	hasReplies map[pr.ID]bool // by review

	listed      []block
	lastSeen    int     // the index of the last event that the user has seen, commits aside
	early       []block // new commits that are listed before that event, by their dates
	hasNewsLine bool
	hidden      int // what bots said, and is left out
}

func (t *Tab) listBlocks() []block {
	l := &timeline{
		Tab: t, lastVisit: t.Board.LastVisit(),
		begunIn: map[pr.ID][]*pr.Thread{}, hasReplies: map[pr.ID]bool{},
	}
	l.isNew = t.detail.NewEvents(l.lastVisit, t.Login())
	l.lastSeen = -1
	for i, e := range t.detail.Events {
		if e.Kind != pr.Committed && !e.At.After(l.lastVisit.At) {
			l.lastSeen = i
		}
	}
	for i := range t.detail.Threads {
		thread := &t.detail.Threads[i]
		l.begunIn[thread.Review] = append(l.begunIn[thread.Review], thread)
		for _, reply := range thread.Comments[1:] {
			l.hasReplies[reply.Review] = true
		}
	}
	l.listed = []block{t.summary()}
	if threads, ok := t.threadSummary(); ok {
		l.listed = append(l.listed, threads)
	}
	l.listed = append(l.listed, t.description())
	for _, entry := range t.detail.Entries {
		l.addEntry(entry)
	}
	l.addStrayThreads()
	if len(l.early) > 0 || len(l.newReplies()) > 0 {
		l.markNews()
	}
	if l.hidden > 0 {
		l.listed = append(l.listed, l.hiddenNote())
	}
	return l.listed
}

func (l *timeline) addEntry(entry pr.Entry) {
	events := l.detail.Events[entry.First:][:entry.Count]
	isPush := func(e pr.Event) bool { return e.Kind == pr.ForcePushed }
	isNoise := entry.Quiet && !slices.ContainsFunc(events, isPush)
	if isNoise && l.Board.IsPeopleOnly() {
		l.hidden += entry.Count
		return
	}
	var blocks []block
	if entry.Quiet && (isNoise || entry.Count > 1) {
		blocks = l.run(entry)
	} else {
		blocks = l.event(entry.First)
	}
	isNew := len(blocks) > 0 && !isNoise && slices.Contains(l.isNew[entry.First:][:entry.Count], true)
	if isNew && entry.Kind == pr.Committed && entry.First < l.lastSeen {
		l.early = append(l.early, blocks...)
		return
	}
	if isNew {
		l.markNews()
	}
	l.listed = append(l.listed, blocks...)
}

// run is a run of noise: a line, and its events if the user has unfolded it.
func (l *timeline) run(entry pr.Entry) []block {
	events := func() (blocks []block) {
		for i := range entry.Count {
			blocks = append(blocks, l.event(entry.First+i)...)
		}
		return blocks
	}
	head := l.fold(entry, "run "+eventKey(l.detail.Events[entry.First]))
	if l.unfolded[head.key] {
		return append([]block{head}, events()...)
	}
	head.shut = events
	return []block{head}
}

func eventKey(e pr.Event) string {
	if post, ok := e.Post(); ok {
		return string(post.ID)
	}
	return fmt.Sprint(e.Kind, e.At.Unix(), e.Commit, e.Undone, pr.FirstLine(e.Text))
}

// changesCode reports whether an event must be seen even if a bot caused it.
func changesCode(e pr.Event) bool {
	kinds := []pr.Kind{pr.Committed, pr.ForcePushed, pr.BaseForcePushed, pr.Retargeted, pr.Landed, pr.StateChanged}
	return slices.Contains(kinds, e.Kind)
}

func (l *timeline) event(index int) []block {
	e := l.detail.Events[index]
	var threads []block
	if e.Kind == pr.Reviewed {
		isOnlyReplies := l.hasReplies[e.Review] && len(l.begunIn[e.Review]) == 0
		if isOnlyReplies && e.Verdict == pr.Commented && e.Text == "" {
			return nil
		}
		threads = l.threads(l.begunIn[e.Review])
		delete(l.begunIn, e.Review)
	}
	if e.Bot && l.Board.IsPeopleOnly() && !changesCode(e) {
		l.hidden++
		return threads
	}
	return append([]block{l.eventBlock(e, len(threads) > 0)}, threads...)
}

func (l *timeline) threads(threads []*pr.Thread) (blocks []block) {
	for _, thread := range threads {
		if l.Board.Hides(thread) {
			l.hidden += len(thread.Comments)
		} else {
			blocks = append(blocks, l.thread(thread)...)
		}
	}
	return blocks
}

// addStrayThreads adds those whose review is not in the timeline, as a pending one is not.
func (l *timeline) addStrayThreads() {
	for _, thread := range l.detail.Threads {
		l.listed = append(l.listed, l.threads(l.begunIn[thread.Review])...)
		delete(l.begunIn, thread.Review)
	}
}

// markNews draws the line above what is new. Replies to older threads are repeated under it, since
// their threads are above it.
func (l *timeline) markNews() {
	if l.hasNewsLine {
		return
	}
	l.hasNewsLine = true
	l.listed = slices.Concat(l.listed, []block{newsLine()}, l.early)
	for _, reply := range l.newReplies() {
		l.listed = append(l.listed, l.reply(reply.thread, reply.comment))
	}
}

type reply struct {
	thread  *pr.Thread
	comment pr.Comment
}

// newReplies are those of people, in threads that the user has seen, oldest first.
func (l *timeline) newReplies() (replies []reply) {
	for i := range l.detail.Threads {
		thread := &l.detail.Threads[i]
		for _, comment := range thread.Comments[1:] {
			if comment.IsNew(l.lastVisit) && !comment.Bot && !thread.Comments[0].IsNew(l.lastVisit) {
				replies = append(replies, reply{thread, comment})
			}
		}
	}
	slices.SortStableFunc(replies, func(a, b reply) int { return a.comment.At.Compare(b.comment.At) })
	return replies
}

func (l *timeline) hiddenNote() block {
	text := fmt.Sprintf("Hidden: %s of bots. %s shows them.", pr.Plural(l.hidden, "post"), l.host.Key(keys.PeopleOnly))
	return block{key: "hidden", draw: func(width int) []ui.Line { return ui.Text(ui.Faint, text).Wrap(width) }}
}
