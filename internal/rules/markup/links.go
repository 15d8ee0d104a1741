package markup

import (
	"cmp"
	"net/url"
	"path"
	"regexp"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/idna"
	"golang.org/x/net/publicsuffix"

	"revq/internal/rules/hidden"
	"revq/internal/rules/safetext"
)

const (
	longestAddress = 2048    // bytes; terminals drop longer ones
	mostAddresses  = 2 << 20 // bytes in one text, each time that one is used; past it, text is not linked
	publicHost     = "github.com"
)

// links turns what a text points at into addresses that a browser may be given.
type links struct {
	page       *url.URL // nil if it is not known
	host       string   // GitHub's
	site, repo string   // as https://github.com and owner/name, if the page is known
	spent      int
}

func newLinks(page string) *links {
	parsed, err := url.Parse(safetext.WebURL(page))
	if err != nil || parsed.Host == "" {
		return &links{host: publicHost}
	}
	l := &links{page: parsed, host: hostOf(parsed), site: parsed.Scheme + "://" + parsed.Host}
	if parts := strings.Split(parsed.EscapedPath(), "/"); len(parts) > 2 {
		l.repo = parts[1] + "/" + parts[2]
	}
	return l
}

// spend returns the address, or "" if the text has used too many.
func (l *links) spend(address string) string {
	l.spent += len(address)
	if l.spent > mostAddresses {
		return ""
	}
	return address
}

// resolve returns "" for anything but a web page.
func (l *links) resolve(destination string) string {
	destination = l.spend(strings.TrimSpace(destination))
	if destination == "" || len(destination) > longestAddress {
		return ""
	}
	parsed, err := url.Parse(strings.ReplaceAll(destination, " ", "%20"))
	if err != nil {
		return ""
	}
	if l.page != nil {
		parsed = l.page.ResolveReference(parsed)
	}
	return safetext.WebURL(parsed.String())
}

// reference matches owner/name#12 or #12, or else @login or @org/team.
var reference = regexp.MustCompile(`([A-Za-z0-9][\w-]*/[\w.-]+)?#(\d{1,9})\b|@[A-Za-z0-9][\w-]*(?:/[\w-]+)?`)

// references splits a run at the issues and the people that it names.
func (l *links) references(run Run) []Run {
	if !strings.ContainsAny(run.Text, "#@") {
		return []Run{run}
	}
	text, done := run.Text, 0
	matches := reference.FindAllStringIndex(text, -1)
	parts := make([]Run, 0, 2*len(matches)+1)
	for _, match := range matches {
		start, end := match[0], match[1]
		before, _ := utf8.DecodeLastRuneInString(text[:start])
		if isASCIIWord(before) || strings.ContainsRune("/._&", before) {
			continue
		}
		look, address := l.referent(text[start:end])
		parts = append(parts,
			Run{Text: text[done:start], Look: run.Look},
			Run{Text: text[start:end], Look: run.Look | look, Link: l.spend(address)},
		)
		done = end
	}
	return append(parts, Run{Text: text[done:], Look: run.Look})
}

func (l *links) referent(name string) (look Look, address string) {
	repo, number, isIssue := strings.Cut(name, "#")
	org, team, isTeam := strings.Cut(name[1:], "/")
	switch {
	case isIssue:
		look = Reference
		address = "/" + cmp.Or(repo, l.repo) + "/issues/" + number // GitHub sends a pull request's on
	case isTeam:
		look = Mention
		address = "/orgs/" + org + "/teams/" + team
	default:
		look = Mention
		address = "/" + name[1:]
	}
	if l.repo == "" {
		return look, ""
	}
	return look, l.site + address
}

// withHosts adds, after each link whose text could mislead, the host that it leads to.
func (l *links) withHosts(line Line) Line {
	var shown Line
	done := 0
	for start, end := 0, 0; start < len(line); start = end {
		for end < len(line) && line[end].Link == line[start].Link {
			end++
		}
		if host := l.surprisingHost(line[start:end]); host != "" {
			shown = append(shown, line[done:end]...)
			shown = append(shown, Run{Text: " (" + host + ")", Look: Aside})
			done = end
		}
	}
	if done == 0 {
		return line
	}
	return append(shown, line[done:]...)
}

var (
	// dottedName matches a name such as example.com, and the slash after it if there is one.
	dottedName = regexp.MustCompile(`[\pL\pN][\pL\pN\pM._-]*[.．․]\pL{2,}/?`)
	// sourceFile matches the endings of files and methods that are also top-level domains.
	sourceFile = regexp.MustCompile(`\.(py|md|sh|rs|cc|cu|pl|in|so|java|name|data|run|save)$`)
	// githubName matches what GitHub would link by itself: an issue, a person or a commit.
	githubName = regexp.MustCompile(`^(\S*#\d+|@[\w/-]+|[0-9a-f]{7,40})$`)
)

// siteIn is the site that a reader would take a word to name, or "".
func siteIn(word string) string {
	word = strings.ToLower(word)
	if _, rest, isAddress := strings.Cut(word, "://"); isAddress {
		return rest[:strings.IndexAny(rest+"/", "/?#:)")]
	}
	name, hasPath := strings.CutSuffix(dottedName.FindString(word), "/")
	if name == "" || !hidden.Plain(name) { // it may be in look-alike letters
		return name
	}
	_, isPublic := publicsuffix.PublicSuffix(name[strings.LastIndexByte(name, '.')+1:])
	if !isPublic || (sourceFile.MatchString(name) && !hasPath) {
		return ""
	}
	return name
}

// surprisingHost is where a link leads, if its text names somewhere else.
func (l *links) surprisingHost(link Line) string {
	if link[0].Link == "" || (len(link) == 1 && link[0].Look.Has(Media)) {
		return ""
	}
	address, err := url.Parse(link[0].Link)
	if err != nil {
		return ""
	}
	host := hostOf(address)
	isGitHub := host == l.host || host == "redirect."+l.host // the second is where bots send their links
	for word := range strings.FieldsSeq(link.String()) {
		site := strings.TrimPrefix(siteIn(word), "www.")
		namesAnother := site != "" && site != strings.TrimPrefix(host, "www.")
		mimicsGitHub := site == "" && !isGitHub && githubName.MatchString(word)
		if namesAnother || mimicsGitHub {
			return host
		}
	}
	return ""
}

// hostOf spells a host in ASCII, in which look-alike letters show.
func hostOf(address *url.URL) string {
	host, _ := idna.Punycode.ToASCII(strings.ToLower(address.Hostname())) // on an error, it is what could be done
	return host
}

// media adds a label in place of an image or a video. It leads there, unless it is inside a link.
func (b *builder) media(kind, description, address string) {
	description = strings.Join(strings.Fields(description), " ")
	if parsed, err := url.Parse(address); description == "" && err == nil && len(parsed.Path) > 1 {
		description = path.Base(parsed.Path)
	}
	label := "[" + kind + ": " + description + "]"
	if description == "" || strings.EqualFold(description, kind) {
		label = "[" + kind + "]"
	}
	_, outer := b.style()
	opened := b.open(element{link: cmp.Or(outer, address)})
	b.write(label, Media|verbatim)
	b.close(opened)
}
