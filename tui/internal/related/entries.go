package related

import (
	"slices"

	"revq/internal/rules/pr"
	"revq/internal/rules/related"
	"revq/tui/internal/present"
	"revq/tui/internal/ui"
)

// entries are the list's rows, section by section.
func (p *Panel) entries() []entry {
	if p.detail == nil {
		return nil
	}
	return slices.Concat(p.originalEntries(), p.stackEntries(), p.rivalEntries(), p.mentionEntries())
}

func section(title, about string, entries []entry) []entry {
	if len(entries) > 0 {
		entries[0].heading = ui.Text(ui.Bold, title).Add(ui.Faint, "  "+about)
	}
	return entries
}

func (p *Panel) originalEntries() (entries []entry) {
	for _, original := range p.relations.Originals {
		e := p.entryOf(originalEntry, original.Brief)
		e.note = present.Original(original)
		entries = append(entries, e)
	}
	return section("Backport of", "replayed onto "+p.detail.Base, entries)
}

func (p *Panel) stackEntries() (entries []entry) {
	stack := p.relations.Stack
	for i, layer := range stack.Layers {
		entries = append(entries, p.layerEntry(layer, i))
	}
	for _, other := range stack.Beside {
		e := p.entryOf(layerEntry, other)
		e.reason = "also based on this one"
		entries = append(entries, e)
	}
	return section("Stack", describeStack(stack, stack.Position(p.detail.Ref))+"; the first lands first", entries)
}

// rivalEntries start with the pull request itself, to measure the others by.
func (p *Panel) rivalEntries() []entry {
	if len(p.relations.Rivals) == 0 {
		return nil
	}
	own := p.entryOf(ownEntry, p.detail.Brief)
	own.reason = "this one"
	entries := []entry{own}
	for _, rival := range p.relations.Rivals {
		e := p.entryOf(rivalEntry, rival.Brief)
		e.reason = rival.Reason()
		entries = append(entries, e)
	}
	return section("Rivals", "by the issue they close, or by their lines if revq has listed them", entries)
}

// mentionEntries leave out what another section has.
func (p *Panel) mentionEntries() (entries []entry) {
	listed := p.relations.Briefs()
	for _, item := range p.mentioned.Items {
		if slices.ContainsFunc(listed, func(b pr.Brief) bool { return b.ID == item.ID }) {
			continue
		}
		kind := mentionEntry
		if item.IsIssue {
			kind = issueEntry
		}
		entries = append(entries, p.entryOf(kind, item.Brief))
	}
	return section("Mentioned", "in its description, commits and comments", entries)
}

// caveats say why the list may be short, or old.
func (p *Panel) caveats() []string {
	caveats := slices.Clone(p.relations.Gaps)
	if p.refreshErr != nil {
		return append(caveats, "this is what was stored: "+p.refreshErr.Error())
	}
	for _, problem := range p.problems {
		caveats = append(caveats, problem.Error())
	}
	if p.mentioned.Cut {
		caveats = append(caveats, "only the first "+pr.Plural(related.MostMentions, "reference")+" were looked up")
	}
	return caveats
}
