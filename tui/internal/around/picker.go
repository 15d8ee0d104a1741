package around

import (
	"context"
	"strings"

	"revq/internal/rules/diff"
	"revq/internal/rules/pr"
	"revq/tui/internal/dialog"
)

// PickFile asks for any file at the head, and opens it.
func (b *Browser) PickFile(d *pr.Detail) {
	var files []diff.TreeFile // of the items; the picker hands them over
	load := func(ctx context.Context) (dialog.List, error) {
		all, err := b.Content.Files(ctx, d.Ref.Repo, d.Head)
		if err != nil {
			return dialog.List{}, err
		}
		own, _ := b.Content.Changes(ctx, d.Brief) // without it, no file is marked
		list := dialog.List{IsCut: all.Cut, IfEmpty: "There are no files at this head."}
		files, list.Items = listFiles(all, own)
		list.WhyCut = "not all are listed; type any path"
		return list, nil
	}
	dialog.LoadAndPick(b.host, "Any file at "+d.Head.Short(), load, func(index int, item dialog.Item) {
		var entry diff.Entry
		if index < len(files) {
			entry = files[index].Entry
		}
		b.open(d, linkTo(d, d.Head, strings.TrimPrefix(item.Text, "/"), 0), entry, "")
	})
}

// listFiles puts the changed files first, and so has them even where GitHub's list is cut.
func listFiles(all diff.FileList, own *diff.Set) (files []diff.TreeFile, items []dialog.Item) {
	isChanged := map[string]bool{}
	if own != nil {
		for _, file := range own.Files {
			if file.New.Exists() {
				isChanged[file.Path] = true
				files = append(files, diff.TreeFile{Path: file.Path, Entry: file.New})
				items = append(items, dialog.Item{Text: file.Path, Detail: "changed"})
			}
		}
	}
	for _, file := range all.Files {
		if !isChanged[file.Path] {
			files = append(files, file)
			items = append(items, dialog.Item{Text: file.Path})
		}
	}
	return files, items
}
