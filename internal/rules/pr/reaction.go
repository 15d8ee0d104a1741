package pr

// Emoji is one of the reactions that GitHub offers, by its name in the API.
type Emoji string

// The reactions.
const (
	ThumbsUp   Emoji = "THUMBS_UP"
	ThumbsDown Emoji = "THUMBS_DOWN"
	Laugh      Emoji = "LAUGH"
	Hooray     Emoji = "HOORAY"
	Confused   Emoji = "CONFUSED"
	Heart      Emoji = "HEART"
	Rocket     Emoji = "ROCKET"
	Eyes       Emoji = "EYES"
)

// Emojis are in GitHub's order.
var Emojis = []Emoji{ThumbsUp, ThumbsDown, Laugh, Hooray, Confused, Heart, Rocket, Eyes}

var emojiNames = map[Emoji]string{
	ThumbsUp: "+1", ThumbsDown: "-1", Laugh: "laugh", Hooray: "hooray",
	Confused: "confused", Heart: "heart", Rocket: "rocket", Eyes: "eyes",
}

// Name is the word that people know the reaction by.
func (e Emoji) Name() string {
	if name, ok := emojiNames[e]; ok {
		return name
	}
	return string(e)
}

// Reaction counts those who reacted to a post in one way.
type Reaction struct {
	Emoji Emoji
	Count int
	Mine  bool `json:",omitempty"` // the user is one of them
}

// Reactions are those that anybody chose.
type Reactions []Reaction

// Of has no Count if nobody reacted that way.
func (rs Reactions) Of(emoji Emoji) Reaction {
	for _, reaction := range rs {
		if reaction.Emoji == emoji {
			return reaction
		}
	}
	return Reaction{Emoji: emoji}
}
