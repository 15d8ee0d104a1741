package keys

import "testing"

func TestAddedKeysGiveWayToTheUsersOwn(t *testing.T) {
	for _, binding := range added {
		if len(binding.Keys) == 0 {
			continue
		}
		key := binding.Keys[0]
		command := Binding{Scope: binding.Scope, Action: Command(0), Keys: []string{key}}
		table, err := New(nil, []Binding{command})
		if err != nil {
			t.Fatalf("a command on %s: %v", key, err)
		}
		if press, _ := table.Lookup(key, binding.Scope); press.Action != command.Action {
			t.Errorf("%s does %s, and not the user's command", key, press.Action)
		}
	}
}

func TestAnAddedKeyStaysWhereTheUsersIsNotLive(t *testing.T) {
	table, err := New(map[string][]string{string(Sort): {"M"}}, nil)
	if err != nil {
		t.Fatal(err)
	}
	if press, _ := table.Lookup("M", Files); press.Action != Condense {
		t.Errorf("in Files, M does %q", press.Action)
	}
}

func TestTwoOfTheUsersOwnKeysStillClash(t *testing.T) {
	_, err := New(map[string][]string{string(Condense): {"Q"}, string(Tree): {"Q"}}, nil)
	if err == nil {
		t.Error("Q has two meanings in Files, with no error")
	}
}
