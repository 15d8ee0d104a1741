package config

import (
	"cmp"
	_ "embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

//go:embed template.yaml
var template string

// ErrExists is the refusal to replace a config.
var ErrExists = errors.New("a config is already there; pass --force to replace it")

// Exists reports whether there is a file with anything in it.
func (f File) Exists() bool {
	info, err := os.Stat(f.Path)
	return err == nil && info.Size() > 0
}

// Init writes a commented file that starts from these repositories.
func (f File) Init(repos []string, force bool) error {
	listed := "repos: []\n"
	if len(repos) > 0 {
		listed = encode(document{Repos: repos})
	}
	queries := encode(document{Queries: writtenDefaults(repos)})
	text := strings.NewReplacer("repos: []\n", listed, "queries: []\n", queries).Replace(template)
	return f.create(text, force)
}

func (f File) create(text string, force bool) error {
	if f.Exists() && !force {
		return fmt.Errorf("%s: %w", f.Path, ErrExists)
	}
	if _, _, err := f.parse(text); err != nil {
		return err
	}
	return replace(f.Path, []byte(text))
}

// followLinks resolves a symlink even if its target does not exist yet, which filepath.EvalSymlinks does not.
func followLinks(path string) string {
	const maxLinks = 40
	for range maxLinks {
		target, err := os.Readlink(path)
		if err != nil {
			break
		}
		if dir, err := filepath.EvalSymlinks(filepath.Dir(path)); err == nil && !filepath.IsAbs(target) {
			target = filepath.Join(dir, target)
		}
		path = target
	}
	return path
}

// replace swaps the file's content whole or not at all. A symlink stays, and its target changes.
func replace(path string, content []byte) error {
	path = followLinks(path)
	mode := fs.FileMode(0o600)
	if info, err := os.Stat(path); err == nil {
		mode = info.Mode().Perm()
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	file, err := os.CreateTemp(filepath.Dir(path), ".config-*")
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	_, err = file.Write(content)
	if err := cmp.Or(err, file.Chmod(mode), file.Sync(), file.Close()); err != nil {
		return err
	}
	return os.Rename(file.Name(), path)
}
