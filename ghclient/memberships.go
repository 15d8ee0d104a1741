package ghclient

import (
	"cmp"
	"context"
	"slices"

	"github.com/google/go-github/v62/github"

	"revq/internal/rules/owners"
)

// Memberships reads the user's teams, with their parents. A fine-grained token sees one organization, and
// single sign-on may hide some, so the list is then whole only for the organizations that are in it.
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
		if team.Parent != nil {
			me.Teams = append(me.Teams, org+"/"+team.Parent.GetSlug())
		}
		if !slices.Contains(me.Orgs, org) {
			me.Orgs = append(me.Orgs, org)
		}
	}
	return me, nil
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
