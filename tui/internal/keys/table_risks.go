package keys

// The actions that lead to what a pull request can run.
const (
	ShowRisks  Action = "what-it-can-run"
	GoToPlace  Action = "confirm-go-to-place"
	ListPlaces Action = "confirm-list-places"
)

func init() {
	added = append(added, []Binding{
		{AnyPull, ShowRisks, Harmless, []string{"$"}, "can run", "list what it can run, and go there"},
		{Confirmation, GoToPlace, Harmless, []string{"1", "2", "3", "4", "5", "6"}, "go there", "go to that place"},
		{Confirmation, ListPlaces, Harmless, []string{"$"}, "all places", "list every place to look"},
	}...)
}
