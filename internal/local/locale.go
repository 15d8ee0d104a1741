package local

import (
	"cmp"
	"os"
	"runtime"
	"strings"
)

// LocaleIsUTF8 reports whether the terminal can be expected to show symbols beyond ASCII.
func LocaleIsUTF8() bool {
	return isUTF8(cmp.Or(os.Getenv("LC_ALL"), os.Getenv("LC_CTYPE"), os.Getenv("LANG")), runtime.GOOS)
}

func isUTF8(locale, system string) bool {
	if locale == "" {
		// Windows sets no locale, and its console takes Unicode. Elsewhere, no locale means "C".
		return system == "windows"
	}
	return strings.Contains(strings.ReplaceAll(strings.ToLower(locale), "-", ""), "utf8")
}
