package table

import "strings"

// Match reports whether text fits a pattern in which * stands for any run of characters.
func Match(pattern, text string) bool {
	first, rest, starred := strings.Cut(pattern, "*")
	if !starred {
		return pattern == text
	}
	text, ok := strings.CutPrefix(text, first)
	for ok {
		var part string
		if part, rest, starred = strings.Cut(rest, "*"); !starred {
			return strings.HasSuffix(text, part)
		}
		_, text, ok = strings.Cut(text, part)
	}
	return false
}

// MatchAny reports whether text fits one of the patterns, which are separated by single spaces.
func MatchAny(patterns, text string) bool {
	for patterns != "" {
		var pattern string
		if pattern, patterns, _ = strings.Cut(patterns, " "); Match(pattern, text) {
			return true
		}
	}
	return false
}

// Split returns the lower-case words of a name in any spelling: s3BucketName, S3_BUCKET_NAME or s3.bucket-name.
func Split(name string) []string {
	words, lower, start := make([]string, 0, 4), strings.Map(lowerASCII, name), 0
	if len(lower) != len(name) {
		name = lower
	}
	for i := 0; i <= len(name); i++ {
		inWord := i < len(name) && (isLower(lower[i]) || isDigit(lower[i]))
		if inWord && !startsHump(name, i) {
			continue
		}
		if i > start {
			words = append(words, lower[start:i])
		}
		if start = i; !inWord {
			start++
		}
	}
	return words
}

// startsHump finds the B of s3Bucket and of AWSBucket, but leaves URLs whole.
func startsHump(name string, i int) bool {
	if i == 0 || !isUpper(name[i]) {
		return false
	}
	if !isUpper(name[i-1]) {
		return isLower(name[i-1]) || i+1 < len(name) && isLower(name[i+1])
	}
	return i+2 < len(name) && isLower(name[i+1]) && (name[i+1] != 's' || isLower(name[i+2]))
}

func lowerASCII(r rune) rune {
	if 'A' <= r && r <= 'Z' {
		return r + 'a' - 'A'
	}
	return r
}

// IsAlphanumeric reports whether a byte is an ASCII letter or a digit.
func IsAlphanumeric(c byte) bool { return isLower(c) || isUpper(c) || isDigit(c) }

func isUpper(c byte) bool { return 'A' <= c && c <= 'Z' }
func isLower(c byte) bool { return 'a' <= c && c <= 'z' }
func isDigit(c byte) bool { return '0' <= c && c <= '9' }

// IsName reports whether a text can be the name of a variable or a setting.
func IsName(text string) bool {
	for i := range len(text) {
		if !IsAlphanumeric(text[i]) && strings.IndexByte("_-.", text[i]) < 0 {
			return false
		}
	}
	return text != ""
}

// Before returns a text up to the first of some characters, or all of it if it has none of them.
func Before(text, characters string) string {
	if end := strings.IndexAny(text, characters); end >= 0 {
		return text[:end]
	}
	return text
}
