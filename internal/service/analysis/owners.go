package analysis

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"revq/ghclient"
	"revq/internal/rules/changes"
	"revq/internal/rules/diff"
	"revq/internal/rules/owners"
	"revq/internal/rules/pr"
	"revq/internal/service/content"
	"revq/internal/store"
)

// ownershipTable holds the last answer. Unlike a scan it can go out of date, as the base and teams change.
var ownershipTable = store.Table[owners.Ownership]{Name: "ownership"}

// location is a commit's CODEOWNERS file. It has no Path if there is none.
type location struct {
	Path string
	ID   diff.OID
}

var locationTable = store.Table[location]{Name: "codeowners"}

const branchPrefix = "refs/heads/"

// ownersMemory is what is kept between pull requests, so that a list costs one read for each base branch.
type ownersMemory struct {
	files recent[*owners.File]
	teams recent[owners.Person]
}

func ownershipKey(b pr.Brief) string { return b.Ref.Key() + " " + b.Base + " " + content.Key(b) }

// StoredOwners is the last result of Owners for these commits, or the zero value. It makes no request.
func (s *Service) StoredOwners(b pr.Brief) owners.Ownership {
	stored, _ := ownershipTable.Get(s.store, ownershipKey(b))
	return stored
}

// MyFiles lists the changed files that CODEOWNERS gives to the user or their teams. If there may be
// more, it says why in an error beside those that are known.
func (s *Service) MyFiles(ctx context.Context, b pr.Brief) ([]string, error) {
	ownership, _ := s.readOwners(ctx, b, "") // its Gaps tell of the failure
	if stored := s.StoredOwners(b); ownership.Partial && !stored.ReadAt.IsZero() {
		ownership = stored
	}
	paths, _ := ownership.Mine()
	if len(ownership.Gaps) > 0 {
		return paths, changes.UnknowableError(ownership.Gaps[0])
	}
	return paths, nil
}

// Owners works out who owns the changed files, and the teams of those who have approved. What could
// not be read is in the result's Gaps. The error is one that another try might not meet. baseTip is
// where the base branch is now, or "" if that is not known.
func (s *Service) Owners(ctx context.Context, p *pr.Pull, baseTip diff.OID) (owners.Ownership, error) {
	ownership, err := s.readOwners(ctx, p.Brief, baseTip)
	if stored := s.StoredOwners(p.Brief); ghclient.IsTransient(err) && !stored.ReadAt.IsZero() {
		return stored, err
	}
	for _, login := range p.Approvers() {
		ownership.Approvers = append(ownership.Approvers, s.approver(ctx, login, ownership.Groups))
	}
	if ctx.Err() == nil {
		ownershipTable.Put(s.store, ownershipKey(p.Brief), ownership)
	}
	if ghclient.IsTransient(err) {
		return ownership, err
	}
	return ownership, nil
}

func (s *Service) readOwners(ctx context.Context, b pr.Brief, baseTip diff.OID) (owners.Ownership, error) {
	ownership := owners.Ownership{ReadAt: time.Now()}
	lacks := func(what string, err error) (owners.Ownership, error) {
		ownership.Gaps = append(ownership.Gaps, what+" could not be read: "+ghclient.Cause(err))
		return ownership, err
	}
	file, err := s.codeOwners(ctx, b, baseTip)
	if err != nil {
		ownership.Partial = true
		return lacks("CODEOWNERS", err)
	}
	ownership.Problems = file.Problems
	if file.IsEmpty() {
		return ownership, nil
	}
	set, err := s.content.AddedLines(ctx, b)
	if set == nil {
		ownership.Partial = true
		return lacks("the list of files", err)
	}
	if set.Cut {
		ownership.Partial = true
		ownership.Gaps = []string{fmt.Sprintf("the list of files is cut after %d", len(set.Files))}
	}
	groups, isWhole := file.Groups(set)
	ownership.Groups = groups
	if !isWhole {
		ownership.Partial = true
		ownership.Gaps = append(ownership.Gaps, "CODEOWNERS has too many lines to be held against every file")
	}
	ownership.Me, err = s.me(ctx, ownership.Groups)
	if err != nil {
		return lacks("your teams", err)
	}
	if slices.ContainsFunc(ownership.Groups, ownership.MayBeMine) {
		ownership.Gaps = append(ownership.Gaps, "this token may not see all of your teams")
	}
	return ownership, nil
}

// codeOwners reads the base branch as it is now, as GitHub does. A closed pull request's may be gone.
func (s *Service) codeOwners(ctx context.Context, b pr.Brief, baseTip diff.OID) (*owners.File, error) {
	revision := cmp.Or(baseTip, branchPrefix+diff.OID(b.Base))
	if b.State != pr.Open {
		revision = b.BaseCommit
	}
	key := strings.ToLower(b.Ref.Repo) + " " + string(revision)
	return s.owners.files.get(ctx, key, func(ctx context.Context) (*owners.File, error) {
		repo := s.content.Repo(b.Ref.Repo)
		found, err := s.locateCodeOwners(ctx, repo, revision)
		if err != nil || found.Path == "" {
			return &owners.File{}, err
		}
		return readCodeOwners(ctx, repo, found.Path, found.ID)
	})
}

// locateCodeOwners stores what it finds in a commit. A branch may move, so it is asked about each time.
func (s *Service) locateCodeOwners(ctx context.Context, repo *changes.Reader, revision diff.OID) (location, error) {
	found, isStored := locationTable.Get(s.store, string(revision))
	if isStored {
		return found, nil
	}
	entries, err := repo.Entries(ctx, revision, owners.Locations...)
	if err != nil {
		return found, err
	}
	isFile := func(path string) bool { return entries[path].Mode.IsFile() }
	if at := slices.IndexFunc(owners.Locations, isFile); at >= 0 {
		found = location{Path: owners.Locations[at], ID: entries[owners.Locations[at]].ID}
	}
	if !strings.HasPrefix(string(revision), branchPrefix) {
		locationTable.Put(s.store, string(revision), found)
	}
	return found, nil
}

func readCodeOwners(ctx context.Context, repo *changes.Reader, path string, id diff.OID) (*owners.File, error) {
	blobs, err := repo.Blobs(ctx, id)
	blob, isFound := blobs[id]
	switch {
	case !isFound:
		return nil, cmp.Or[error](err, changes.UnknowableError("GitHub no longer has "+path))
	case blob.Size > owners.LargestFile:
		return &owners.File{Problems: []string{path + " is over 3 MB, so GitHub ignores it"}}, nil
	case !blob.IsText():
		return &owners.File{Problems: []string{path + " is not text"}}, nil
	}
	return owners.Parse(path, blob.Text), nil
}

// me reads the user's teams only if a team owns something.
func (s *Service) me(ctx context.Context, groups []owners.Group) (me owners.Person, err error) {
	if len(owners.Orgs(groups)) > 0 {
		me, err = s.owners.teams.get(ctx, s.store.Login(), s.github.Memberships)
	}
	me.Login = s.store.Login()
	me.Email = s.registry.Signer().Address
	return me, err
}

// approver reads someone's teams where they bear on these groups. Those that cannot be read stay unknown.
func (s *Service) approver(ctx context.Context, login string, groups []owners.Group) owners.Person {
	person := owners.Person{Login: login}
	isSettled := func(group owners.Group) bool { return person.IsAmong(group.Owners) != owners.Maybe }
	for _, org := range owners.Orgs(slices.DeleteFunc(slices.Clone(groups), isSettled)) {
		read := func(ctx context.Context) (owners.Person, error) { return s.github.TeamsOf(ctx, org, login) }
		inOrg, _ := s.owners.teams.get(ctx, org+"/"+login, read)
		person.Teams = append(person.Teams, inOrg.Teams...)
		person.Orgs = append(person.Orgs, inOrg.Orgs...)
	}
	return person
}
