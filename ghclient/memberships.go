package ghclient

import (
	"cmp"
	"context"
	"slices"

	"github.com/google/go-github/v62/github"

	"revq/internal/rules/owners"
)

// Memberships reads the user's teams, with those that they are nested in. A fine-grained token sees one
// organization, and single sign-on may hide some, so the list is then whole only for those that are in it.
func (c *Client) Memberships(ctx context.Context) (me owners.Person, err error) {
	seesAll := true
	teams, err := pages(ctx, c, func(page github.ListOptions) ([]*github.Team, *github.Response, error) {
		teams, reply, err := c.rest.Teams.ListUserTeams(ctx, &page)
		if err == nil && (reply.Header.Get("X-OAuth-Scopes") == "" || reply.Header.Get("X-GitHub-SSO") != "") {
			seesAll = false
		}
		return teams, reply, err
	})
	if err != nil {
		return me, err
	}
	me.AllTeams = seesAll
	for _, team := range teams {
		org := team.GetOrganization().GetLogin()
		me.Teams = append(me.Teams, org+"/"+team.GetSlug())
		if !slices.Contains(me.Orgs, org) {
			me.Orgs = append(me.Orgs, org)
		}
	}
	return c.withOuterTeams(ctx, me, teams)
}

// withOuterTeams adds the teams that these are nested in, since REST lists only a user's own and names
// only their parents. Where the token may not read further up, the organization's list is not whole.
func (c *Client) withOuterTeams(ctx context.Context, me owners.Person, teams []*github.Team) (owners.Person, error) {
	for _, team := range teams {
		org := team.GetOrganization().GetLogin()
		parent := team.GetParent().GetSlug()
		if parent == "" || slices.Contains(me.Teams, org+"/"+parent) {
			continue
		}
		me.Teams = append(me.Teams, org+"/"+parent)
		outer, err := c.outerTeams(ctx, org, parent)
		switch {
		case err == nil:
			me.Teams = append(me.Teams, outer...)
		case Is(err, Forbidden, Missing, Rejected):
			me.AllTeams = false
			me.Orgs = slices.DeleteFunc(me.Orgs, func(other string) bool { return other == org })
		default:
			return owners.Person{}, err
		}
	}
	return me, nil
}

func (c *Client) outerTeams(ctx context.Context, org, slug string) (teams []string, err error) {
	var data struct {
		Organization struct {
			Team *struct {
				Ancestors connection[struct{ CombinedSlug string }]
			}
		}
	}
	found, err := query(ctx, c, "OuterTeams", variables{"owner": org, "slug": slug}, &data)
	err = cmp.Or(err, found.first())
	if err != nil || data.Organization.Team == nil {
		return nil, cmp.Or(err, errGone)
	}
	for _, team := range data.Organization.Team.Ancestors.Nodes {
		teams = append(teams, team.CombinedSlug)
	}
	return teams, nil
}

// TeamsOf reads someone's teams in one organization.
func (c *Client) TeamsOf(ctx context.Context, org, login string) (person owners.Person, err error) {
	var data struct {
		Organization *struct {
			Teams struct {
				PageInfo struct{ HasNextPage bool }
				Nodes    []struct{ CombinedSlug string }
			}
		}
	}
	found, err := query(ctx, c, "TeamsOf", variables{"owner": org, "login": login}, &data)
	err = cmp.Or(err, found.first())
	if err != nil || data.Organization == nil {
		return person, cmp.Or(err, errGone)
	}
	teams := data.Organization.Teams
	for _, team := range teams.Nodes {
		person.Teams = append(person.Teams, team.CombinedSlug)
	}
	// To someone outside the organization, everybody is in no team.
	if len(teams.Nodes) > 0 && !teams.PageInfo.HasNextPage {
		person.Orgs = []string{org}
	}
	return person, nil
}
