package model

import "slices"

// Doubled makes room in a list that is full. Go's smaller steps would copy each element five times.
func Doubled[T any](list []T) []T {
	if len(list) < cap(list) {
		return list
	}
	return slices.Grow(list, len(list))
}
