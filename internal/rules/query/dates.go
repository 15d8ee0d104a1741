package query

import (
	"regexp"
	"strconv"
	"strings"
	"time"
)

const dateOrStar = `(\*|\d{4}(-\d\d){0,2}(T[\d:.+Z-]+)?)`

// datePattern matches a date, a comparison with one, or a range of two.
var datePattern = regexp.MustCompile(`^([<>]=?)?` + dateOrStar + `(\.\.` + dateOrStar + `)?$`)

func lowerBound(dates string) string {
	from, _, _ := strings.Cut(strings.TrimLeft(dates, ">="), "..")
	day, err := time.Parse(time.DateOnly, from)
	switch {
	case strings.HasPrefix(dates, "<"):
		return "*"
	case err == nil && dates == ">"+from:
		return day.AddDate(0, 0, 1).Format(time.DateOnly)
	}
	return from
}

var (
	relativeDate = regexp.MustCompile(`(^|[<>=.])([-+])(\d+(?:mo|[hdwy]))`)
	spanPattern  = regexp.MustCompile(`^(\d{1,5})(mo|[mhdwy])$`)
)

// resolveDates turns each -7d into a date, and each -6h into a time.
func resolveDates(value string, now time.Time) string {
	return relativeDate.ReplaceAllStringFunc(value, func(found string) string {
		match := relativeDate.FindStringSubmatch(found)
		span, ok := parseSpan(match[3])
		if !ok {
			return found
		}
		if match[2] == "-" {
			span = -span
		}
		if strings.HasSuffix(found, "h") {
			return match[1] + now.Add(span).UTC().Format(time.RFC3339)
		}
		return match[1] + now.Add(span).Format(time.DateOnly)
	})
}

const (
	oneDay = 24 * time.Hour
	// maxSpan keeps a span from overflowing a time.Duration.
	maxSpan = 200 * 365 * oneDay
)

var spanUnits = map[string]time.Duration{
	"m":  time.Minute,
	"h":  time.Hour,
	"d":  oneDay,
	"w":  7 * oneDay,
	"mo": 30 * oneDay,
	"y":  365 * oneDay,
}

func parseSpan(text string) (time.Duration, bool) {
	match := spanPattern.FindStringSubmatch(text)
	if match == nil {
		return 0, false
	}
	count, _ := strconv.Atoi(match[1])
	unit := spanUnits[match[2]]
	return time.Duration(count) * unit, time.Duration(count) < maxSpan/unit
}
