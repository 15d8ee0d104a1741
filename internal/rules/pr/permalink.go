package pr

import (
	"fmt"
	"net/url"
	"path"
	"slices"
	"strings"

	"revq/internal/rules/diff"
)

// Permalink names a file of a commit, or some of its lines.
type Permalink struct {
	RepoURL     string
	Commit      diff.OID
	Path        string
	First, Last int // 0 for the file as a whole
}

// RepoURL is the web address of the pull request's repository.
func (b Brief) RepoURL() string { return strings.TrimSuffix(b.URL, fmt.Sprint("/pull/", b.Ref.Number)) }

// renderedExtensions are of files that GitHub shows with no lines, unless it is asked for their plain text.
var renderedExtensions = strings.Fields(`.md .markdown .mdx .rst .adoc .asciidoc .org .textile .rdoc .pod
	.mediawiki .wiki .creole .ipynb .csv .tsv .svg .geojson .topojson .stl .mmd .mermaid`)

// URL is the link's web address.
func (p Permalink) URL() string {
	names := strings.Split(p.Path, "/")
	for i, name := range names {
		names[i] = url.PathEscape(name)
	}
	address := p.RepoURL + "/blob/" + string(p.Commit) + "/" + strings.Join(names, "/")
	if p.First == 0 {
		return address
	}
	if slices.Contains(renderedExtensions, strings.ToLower(path.Ext(p.Path))) {
		address += "?plain=1"
	}
	if p.Last > p.First {
		return fmt.Sprintf("%s#L%d-L%d", address, p.First, p.Last)
	}
	return fmt.Sprintf("%s#L%d", address, p.First)
}
