package search

import (
	"regexp/syntax"
	"slices"
	"unicode/utf8"
)

// requiredLiteral returns the longest string that it can prove to be in every match.
func requiredLiteral(tree *syntax.Regexp) string {
	switch tree.Op {
	case syntax.OpLiteral:
		// The replacement character also matches bytes that are not UTF-8.
		if tree.Flags&syntax.FoldCase == 0 && !slices.Contains(tree.Rune, utf8.RuneError) {
			return string(tree.Rune)
		}
	case syntax.OpCapture, syntax.OpPlus, syntax.OpConcat:
		var longest string
		for _, part := range tree.Sub {
			if literal := requiredLiteral(part); len(literal) > len(longest) {
				longest = literal
			}
		}
		return longest
	default:
	}
	return ""
}
