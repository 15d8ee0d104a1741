package config

import (
	"errors"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
	"github.com/goccy/go-yaml"
)

// yamlError adds the line and a fix to an error of the YAML library.
func yamlError(path string, err error) *Error {
	if failure, ok := errors.AsType[yaml.Error](err); ok {
		return &Error{path, failure.GetToken().Position.Line, advise(failure.GetMessage())}
	}
	return &Error{path, 0, err.Error()}
}

// knownKeys lists every key that the file may have, at any depth.
func knownKeys() (keys []string) {
	var visit func(reflect.Type)
	visit = func(t reflect.Type) {
		switch t.Kind() {
		case reflect.Slice, reflect.Pointer:
			visit(t.Elem())
		case reflect.Struct:
			for field := range t.Fields() {
				name, _, _ := strings.Cut(field.Tag.Get("yaml"), ",")
				keys = append(keys, name)
				visit(field.Type)
			}
		}
	}
	visit(reflect.TypeFor[document]())
	return keys
}

// nearest finds the key that a word may be a typo of, or returns "".
func nearest(word string, among []string) string {
	const closeEnough = 2
	distance := func(key string) int { return levenshtein.ComputeDistance(strings.ToLower(word), key) }
	best := slices.MinFunc(among, func(a, b string) int { return distance(a) - distance(b) })
	if distance(best) <= min(closeEnough, len(word)/2) {
		return best
	}
	return ""
}

var (
	unknownField = regexp.MustCompile(`^unknown field "(.*)"`)
	wrongKind    = regexp.MustCompile(`^cannot unmarshal (\S+( \{\})?) into Go .* of type (\S+)`)
)

// advise rewrites a message of the YAML library so that it says how to fix the file.
func advise(message string) string {
	if match := unknownField.FindStringSubmatch(message); match != nil {
		if near := nearest(match[1], knownKeys()); near != "" && near != match[1] {
			return fmt.Sprintf("unknown key %q; did you mean %q?", match[1], near)
		}
		return fmt.Sprintf("unknown key %q here; check its indentation, or remove it "+
			"(docs/configuration.md lists the keys)", match[1])
	}
	if match := wrongKind.FindStringSubmatch(message); match != nil {
		switch wantedType := match[3]; wantedType {
		case "bool":
			return "this must be true or false"
		case "int":
			return "this must be a whole number"
		}
		return "this must be one piece of text; put it in quotes"
	}
	if strings.Contains(message, "already defined") {
		return message + "; keep one of the two"
	}
	if strings.Contains(message, "where mapping is expected") {
		return "this must hold keys, each with \": \" after it, as in `theme: {mode: dark}` or `- name: Mine`"
	}
	if strings.Contains(message, "was used where") {
		return message + "; a list's items start with \"- \", and a key needs \": \" after it"
	}
	return message + "; check the indentation, and put text that holds : # @ * or \" in single quotes"
}
