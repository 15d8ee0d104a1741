package owners

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"revq/internal/rules/diff"
)

// Answer is whether a person is an owner.
type Answer uint8

// The answers, ordered so that the greatest of several says whether any is Yes.
const (
	No Answer = iota
	Maybe
	Yes
)

// Person is someone, with as much as is known of their teams.
type Person struct {
	Login, Email string
	Teams        []string `json:",omitempty"` // as org/team
	// AllTeams says that Teams is whole. Otherwise it is so only for these Orgs.
	AllTeams bool     `json:",omitempty"`
	Orgs     []string `json:",omitempty"`
}

// IsAmong reports whether the person is any of these owners, or in one of their teams.
func (p Person) IsAmong(owners []string) (answer Answer) {
	for _, owner := range owners {
		name := strings.TrimPrefix(owner, "@")
		org, _, isTeam := strings.Cut(name, "/")
		switch {
		case strings.EqualFold(owner, "@"+p.Login), strings.EqualFold(owner, p.Email), containsFold(p.Teams, name):
			return Yes
		case isTeam && !p.AllTeams && !containsFold(p.Orgs, org):
			answer = Maybe
		}
	}
	return answer
}

func containsFold(list []string, item string) bool {
	return slices.ContainsFunc(list, func(other string) bool { return strings.EqualFold(other, item) })
}

// Group is the changed files that have the same owners. An approval by any one of them is enough.
type Group struct {
	Owners []string
	Paths  []string
}

// Groups sorts a change's files by their owners, the largest group first. Files that nobody owns are
// left out. A renamed file also needs the owners of the place that it leaves. It reports
// false if there was too much to work out, so that some files are missing.
func (f *File) Groups(set *diff.Set) (groups []Group, isWhole bool) {
	return f.groupsWithin(set, mostWork)
}

func (f *File) groupsWithin(set *diff.Set, budget int) (groups []Group, isWhole bool) {
	at := map[string]int{}
	isWhole = !f.isCut
	for i := range set.Files {
		if budget < 0 {
			isWhole = false
			break
		}
		file := &set.Files[i]
		for _, path := range slices.Compact([]string{file.Path, file.OldPath}) {
			owners, work := f.ownersOf(path)
			budget -= work
			if len(owners) == 0 {
				continue
			}
			key := strings.ToLower(strings.Join(slices.Sorted(slices.Values(owners)), " "))
			if _, isKnown := at[key]; !isKnown {
				at[key] = len(groups)
				groups = append(groups, Group{Owners: owners})
			}
			group := &groups[at[key]]
			if len(group.Paths) == 0 || group.Paths[len(group.Paths)-1] != file.Path {
				group.Paths = append(group.Paths, file.Path)
			}
		}
	}
	slices.SortStableFunc(groups, func(a, b Group) int { return cmp.Compare(len(b.Paths), len(a.Paths)) })
	return groups, isWhole
}

// Orgs lists the organizations whose teams own any of the files.
func Orgs(groups []Group) (orgs []string) {
	for _, group := range groups {
		for _, owner := range group.Owners {
			org, _, isTeam := strings.Cut(strings.TrimPrefix(owner, "@"), "/")
			if isTeam && !containsFold(orgs, org) {
				orgs = append(orgs, org)
			}
		}
	}
	return orgs
}

// Ownership is who owns a pull request's files. The zero value has not been read.
type Ownership struct {
	ReadAt    time.Time
	Groups    []Group  `json:",omitempty"`
	Me        Person   `json:",omitzero"`
	Approvers []Person `json:",omitempty"`
	Problems  []string `json:",omitempty"` // with the file, which GitHub has too
	Gaps      []string `json:",omitempty"` // what could not be read
	Partial   bool     `json:",omitempty"` // there may be more groups
}

// Mine lists, in order, the files that are known to be the user's, and says whether there are any.
func (o Ownership) Mine() (paths []string, hasAny Answer) {
	if o.ReadAt.IsZero() || o.Partial {
		hasAny = Maybe
	}
	for _, group := range o.Groups {
		answer := o.Me.IsAmong(group.Owners)
		hasAny = max(hasAny, answer)
		if answer == Yes {
			paths = append(paths, group.Paths...)
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(paths))), hasAny
}

// MayBeMine reports whether it is not known if the user is among a group's owners.
func (o Ownership) MayBeMine(group Group) bool { return o.Me.IsAmong(group.Owners) == Maybe }

// Stake is as much of an Ownership as a row needs.
type Stake struct {
	ReadAt time.Time // zero until then
	Mine   Answer
}

// Stake says whether the user owns any of the files.
func (o Ownership) Stake() Stake {
	_, hasAny := o.Mine()
	return Stake{ReadAt: o.ReadAt, Mine: hasAny}
}

// Missing is a group that no owner is known to have approved.
type Missing struct {
	Group
	Unsure bool // an approver may be one of its owners
}

// Missing finds the groups that these approvals leave open.
func (o Ownership) Missing(approvers []string) (missing []Missing) {
	people := make([]Person, len(approvers))
	for i, login := range approvers {
		people[i] = o.approver(login)
	}
	isAddress := func(owner string) bool { return !strings.HasPrefix(owner, "@") }
	for _, group := range o.Groups {
		approved := No
		if len(people) > 0 && slices.ContainsFunc(group.Owners, isAddress) {
			approved = Maybe // GitHub does not say whose address it is
		}
		for _, person := range people {
			approved = max(approved, person.IsAmong(group.Owners))
		}
		if approved != Yes {
			missing = append(missing, Missing{Group: group, Unsure: approved == Maybe})
		}
	}
	return missing
}

func (o Ownership) approver(login string) Person {
	for _, person := range append([]Person{o.Me}, o.Approvers...) {
		if strings.EqualFold(person.Login, login) {
			return person
		}
	}
	return Person{Login: login}
}
