package config

import (
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
)

var (
	templateAction = regexp.MustCompile(`(?s)\{\{-?\s*(.*?)\s*-?\}\}`)
	nowModify      = regexp.MustCompile("^nowModify\\s+[\"`]([-+]?)((?:[\\d.]+[A-Za-z]+)+)[\"`]$")
	today          = regexp.MustCompile(`^(\.Now\.Format\s+"2006-01-02"|(\.Now|now)\s*\|\s*date\s+"2006-01-02")$`)
	durationPart   = regexp.MustCompile(`([\d.]+)([A-Za-z]+)`)
)

// hoursIn gives the length of each unit that gh-dash's nowModify takes.
var hoursIn = map[string]float64{
	"s": 1.0 / 3600, "m": 1.0 / 60, "h": 1,
	"d": 24, "D": 24,
	"w": 168, "W": 168,
	"mo": 720, "M": 720,
	"y": 8760, "Y": 8760,
}

// convertFilters turns gh-dash's date templates into relative dates, which stay relative.
func convertFilters(filters string) (search string, err error) {
	search = templateAction.ReplaceAllStringFunc(filters, func(action string) string {
		call := templateAction.FindStringSubmatch(action)[1]
		if today.MatchString(call) {
			return "-0d"
		}
		date, ok := relativeDate(nowModify.FindStringSubmatch(call))
		if !ok {
			err = fmt.Errorf("its template %s has no equivalent; write a relative date such as -14d", action)
		}
		return date
	})
	if !strings.Contains(search, "archived:") {
		search += " archived:false" // as gh-dash adds it
	}
	return strings.Join(strings.Fields(search), " "), err
}

func relativeDate(call []string) (string, bool) {
	if call == nil {
		return "", false
	}
	hours := 0.0
	for _, part := range durationPart.FindAllStringSubmatch(call[2], -1) {
		count, err := strconv.ParseFloat(part[1], 64)
		if err != nil || hoursIn[part[2]] == 0 {
			return "", false
		}
		hours += count * hoursIn[part[2]]
	}
	sign := "+"
	if call[1] == "-" {
		sign = "-"
	}
	if math.Mod(hours, 24) == 0 {
		return fmt.Sprintf("%s%.0fd", sign, hours/24), true
	}
	return fmt.Sprintf("%s%.0fh", sign, math.Ceil(hours)), true
}
