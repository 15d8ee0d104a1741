package query

import (
	"regexp"
	"strconv"
	"strings"
	"time"
)

var datePattern = regexp.MustCompile(`^([<>]=?)?(\*|\d{4}(-\d\d){0,2}(T[\d:.+Z-]+)?)(\.\.(\*|\d{4}(-\d\d){0,2}(T[\d:.+Z-]+)?))?$`)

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

func parseSpan(text string) (time.Duration, bool) {
	const day = 24 * time.Hour
	match := spanPattern.FindStringSubmatch(text)
	if match == nil {
		return 0, false
	}
	count, _ := strconv.Atoi(match[1])
	unit := map[string]time.Duration{"m": time.Minute, "h": time.Hour, "d": day, "w": 7 * day, "mo": 30 * day, "y": 365 * day}[match[2]]
	return time.Duration(count) * unit, time.Duration(count) < 200*365*day/unit
}
