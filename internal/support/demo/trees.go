package demo

import (
	"embed"
	"io/fs"
	"maps"
	"path"
	"strings"
)

// trees holds the longer files: a folder for each repository, and one for what each pull request adds.
//
//go:embed trees
var trees embed.FS

// withTree gives the files of one of those folders, together with some more.
func withTree(name string, more files) files {
	root := path.Join("trees", name)
	all := files{}
	err := fs.WalkDir(trees, root, func(file string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := trees.ReadFile(file)
		// A checkout on Windows may have changed the line endings.
		all[strings.TrimPrefix(file, root+"/")] = strings.ReplaceAll(string(content), "\r\n", "\n")
		return err
	})
	if err != nil {
		panic(err) // the folder is built in, so its name is misspelt
	}
	maps.Copy(all, more)
	return all
}
