package azure

import (
	"strings"

	"trustmap/internal/table"
	"trustmap/scanners/tree"
)

// source is a place in a text that is being parsed. After a fault it stands at the end, so that every loop ends.
type source struct {
	text  string
	at    int
	err   error
	depth int

	counted, lines int // how far line ends have been counted, and how many there were
}

func (s *source) rest() string { return s.text[s.at:] }

func (s *source) line() int {
	if s.at > s.counted {
		s.lines += strings.Count(s.text[s.counted:s.at], "\n")
		s.counted = s.at
	}
	return s.lines + 1
}

func (s *source) fail() { s.failWith(tree.Invalid(s.line(), "Bicep")) }

func (s *source) failWith(err error) {
	if s.err == nil {
		s.err = err
	}
	s.at = len(s.text)
}

// skipPast moves to after the next mark, or else to the end.
func (s *source) skipPast(mark string) string {
	skipped, _, _ := strings.Cut(s.rest(), mark)
	s.at = min(s.at+len(skipped)+len(mark), len(s.text))
	return skipped
}

// skipBlanks passes over spaces and comments, up to the end of the line.
func (s *source) skipBlanks() {
	for {
		for s.at < len(s.text) && (s.text[s.at] == ' ' || s.text[s.at] == '\t') {
			s.at++
		}
		switch {
		case strings.HasPrefix(s.rest(), "/*"):
			s.skipPast("*/")
		case strings.HasPrefix(s.rest(), "//"), strings.HasPrefix(s.rest(), "#"):
			s.at += len(table.Before(s.rest(), "\n"))
		default:
			return
		}
	}
}

// skipSpace passes over line ends too.
func (s *source) skipSpace() {
	for s.takeOnLine("\n") {
	}
}

// isAtEnd reports whether only space is left.
func (s *source) isAtEnd() bool {
	s.skipSpace()
	return s.rest() == ""
}

// takeOnLine consumes a mark if it comes next on this line.
func (s *source) takeOnLine(mark string) bool {
	s.skipBlanks()
	if !strings.HasPrefix(s.rest(), mark) {
		return false
	}
	s.at += len(mark)
	return true
}

// sees reports whether a mark comes next, on this line or a later one.
func (s *source) sees(mark string) bool {
	start := s.at
	s.skipSpace()
	found := strings.HasPrefix(s.rest(), mark)
	s.at = start
	return found
}

// take consumes a mark if it comes next.
func (s *source) take(mark string) bool {
	if !s.sees(mark) {
		return false
	}
	s.skipSpace()
	return s.takeOnLine(mark)
}

func (s *source) expect(mark string) {
	if !s.take(mark) {
		s.skipSpace()
		s.fail()
	}
}

// word consumes a name or a number, or nothing.
func (s *source) word() string {
	s.skipSpace()
	start := s.at
	for s.at < len(s.text) && (table.IsAlphanumeric(s.text[s.at]) || s.text[s.at] == '_') {
		s.at++
	}
	return s.text[start:s.at]
}

// takeWord consumes a keyword if it comes next.
func (s *source) takeWord(keyword string) bool {
	start := s.at
	if s.word() == keyword {
		return true
	}
	s.at = start
	return false
}

// until calls read for each element before a closing mark. Commas between them are optional, as line ends serve too.
func (s *source) until(closing string, read func()) {
	for s.err == nil && !s.take(closing) {
		read()
		s.take(",")
	}
}
