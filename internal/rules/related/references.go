package related

import (
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"revq/internal/rules/pr"
)

// MostMentions is how many references of one pull request are looked up.
const MostMentions = 50

// Reference is an issue or a pull request that a text names.
type Reference struct {
	Ref    pr.Ref
	Closes bool // it follows a word such as "fixes"
}

// The first line takes the label of a link, which names the same thing as its address, in a
// repository that may be another.
var referencePattern = regexp.MustCompile(`#\d+(?:\]\(|</a>)` +
	`|https?://(?:www\.)?([\w.:-]+)/([A-Za-z0-9][\w.-]*/[\w.-]+)/(?:pull|issues)/(\d{1,9})\b` +
	`|(?:^|[^\w&/])(?:([A-Za-z0-9][\w.-]*/[\w.-]+)?#|GH-|PR#)(\d{1,9})(\]\(|</a>|\b)`)

var closingWords = []string{"close", "closes", "closed", "fix", "fixes", "fixed", "resolve", "resolves", "resolved"}

// References finds what a text of a pull request names, in order, outside code and comments. It leaves
// out the pull request itself, and addresses on other hosts.
func References(text string, from pr.Brief) (found []Reference) {
	previous := ""
	for word := range strings.FieldsSeq(prose(text)) {
		if mayRefer(word) {
			closes := slices.Contains(closingWords, strings.ToLower(strings.Trim(previous, ":*_(")))
			for _, ref := range refsIn(word, from) {
				found = append(found, Reference{Ref: ref, Closes: closes})
			}
		}
		previous = word
	}
	return found
}

// mayRefer keeps the pattern, which is slow, away from most of a text. Every row's description is read.
func mayRefer(word string) bool {
	marks := []string{"#", "/pull/", "/issues/", "GH-"}
	return slices.ContainsFunc(marks, func(mark string) bool { return strings.Contains(word, mark) })
}

func refsIn(word string, from pr.Brief) (refs []pr.Ref) {
	for _, match := range referencePattern.FindAllStringSubmatch(word, -1) {
		host := match[1]
		ref := pr.Ref{Repo: match[2] + match[4]}
		if ref.Repo == "" {
			ref.Repo = from.Ref.Repo
		}
		ref.Number, _ = strconv.Atoi(match[3] + match[5])
		isLabel := match[6] != ""
		isElsewhere := host != "" && !isHostOf(from, host)
		if ref.Number > 0 && !isLabel && !isElsewhere && ref.Key() != from.Ref.Key() {
			refs = append(refs, ref)
		}
	}
	return refs
}

func isHostOf(b pr.Brief, host string) bool {
	address, err := url.Parse(b.URL)
	return err == nil && strings.EqualFold(address.Host, host)
}

// prose blanks code and HTML comments, where GitHub links nothing and templates keep their examples.
func prose(text string) string {
	text = blankBetween(text, "```", "```")
	text = blankBetween(text, "<!--", "-->")
	return blankBetween(text, "`", "`")
}

func blankBetween(text, opening, closing string) string {
	var out strings.Builder
	for {
		before, inside, isOpened := strings.Cut(text, opening)
		_, after, isClosed := strings.Cut(inside, closing)
		if !isOpened || !isClosed {
			return out.String() + text
		}
		out.WriteString(before + " ")
		text = after
	}
}

// Mentions lists what the title, the description, the commits and people's comments name, once each.
func Mentions(d *pr.Detail) (refs []pr.Ref, cut bool) {
	texts := []string{d.Title, d.Body}
	for _, event := range d.Events {
		hasText := event.Kind == pr.IssueCommented || event.Kind == pr.Reviewed || event.Kind == pr.Committed
		if hasText && !event.Bot {
			texts = append(texts, event.Text)
		}
	}
	for _, thread := range d.Threads {
		for _, comment := range thread.Comments {
			if !comment.Bot {
				texts = append(texts, comment.Body)
			}
		}
	}
	isListed := map[string]bool{}
	for _, text := range texts {
		for _, reference := range References(text, d.Brief) {
			if isListed[reference.Ref.Key()] {
				continue
			}
			if len(refs) == MostMentions {
				return refs, true
			}
			isListed[reference.Ref.Key()] = true
			refs = append(refs, reference.Ref)
		}
	}
	return refs, false
}

var (
	bareNumber = regexp.MustCompile(`^#(\d{1,9})$`)
	issuePath  = regexp.MustCompile(`/issues/(\d+)`)
)

// ParseTyped reads a text that is one reference and nothing else, as a user types or pastes it. A bare
// #N is in the repository of the pull request at hand, whose address also says which host is meant.
func ParseTyped(text string, atHand pr.Brief) (item Item, ok bool) {
	text = strings.TrimSpace(text)
	if bareNumber.MatchString(text) {
		text = atHand.Ref.Repo + text
	}
	ref, host, err := pr.ParseRef(issuePath.ReplaceAllString(text, "/pull/$1"))
	if err != nil || strings.ContainsAny(text, " \t") {
		return Item{}, false
	}
	if address, err := url.Parse(atHand.URL); err == nil && host != "" && address.Host != "" {
		if !strings.EqualFold(address.Hostname(), host) {
			return Item{}, false
		}
	}
	return Item{Brief: pr.Brief{Ref: ref}, IsIssue: issuePath.MatchString(text)}, true
}
