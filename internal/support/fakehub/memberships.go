package fakehub

import (
	"maps"
	"slices"
	"strings"
)

// teamsOf lists someone's teams, as org/slug.
func (h *Hub) teamsOf(login string) []string {
	all := slices.Sorted(maps.Keys(h.Teams))
	return slices.DeleteFunc(all, func(team string) bool { return !slices.Contains(h.Teams[team], login) })
}

func (h *Hub) viewerTeams() []object {
	return each(h.teamsOf(h.Viewer), func(team string) object {
		org, slug, _ := strings.Cut(team, "/")
		return object{"slug": slug, "organization": object{"login": org}}
	})
}

func (h *Hub) teamsInOrg(org, login string) object {
	teams := slices.DeleteFunc(h.teamsOf(login), func(team string) bool { return !strings.HasPrefix(team, org+"/") })
	shape := func(team string) object { return object{"combinedSlug": team} }
	return object{"organization": object{"teams": nodes(each(teams, shape)...)}}
}
