package pr

import (
	"strconv"

	"github.com/dustin/go-humanize"
)

// Plural writes a count with its noun, as in "2 files".
func Plural(count int, noun string) string { return strconv.Itoa(count) + " " + inflect(noun, count) }

// PluralWithCommas is Plural for what often runs to thousands, as in "12,000 lines".
func PluralWithCommas(count int, noun string) string {
	return humanize.Comma(int64(count)) + " " + inflect(noun, count)
}

func inflect(noun string, count int) string {
	if count == 1 {
		return noun
	}
	return noun + "s"
}
