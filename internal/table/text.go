package table

import "strings"

// Split returns the lower-case words of a name in any spelling: s3BucketName, S3_BUCKET_NAME or s3.bucket-name.
func Split(name string) []string {
	return appendWords(make([]string, 0, 6), name) // short enough to be inlined, so that the list can stay on the stack
}

func appendWords(words []string, name string) []string {
	lower, start := lowerASCII(name), 0
	for i := 0; i <= len(name); i++ {
		inWord := i < len(name) && (isLower(lower[i]) || isDigit(lower[i]))
		if inWord && !startsHump(name, i) {
			continue
		}
		if i > start {
			words = append(words, lower[start:i])
		}
		start = i
		if !inWord {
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

// lowerASCII keeps a text's length, which strings.ToLower does not.
func lowerASCII(text string) string {
	first := 0
	for first < len(text) && !isUpper(text[first]) {
		first++
	}
	if first == len(text) {
		return text
	}
	lower := []byte(text)
	for i := first; i < len(lower); i++ {
		if isUpper(lower[i]) {
			lower[i] += 'a' - 'A'
		}
	}
	return string(lower)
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
	end := strings.IndexAny(text, characters)
	if end < 0 {
		return text
	}
	return text[:end]
}
