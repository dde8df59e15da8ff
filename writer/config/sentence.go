package config

import (
	"errors"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"trustmap/writer/doctor"
	"trustmap/writer/settings"
)

// Tidy returns a typed sentence as it is written: without white space around it, and with plain line ends.
func Tidy(typed string) string { return strings.TrimSpace(strings.ReplaceAll(typed, "\r\n", "\n")) }

// Sentence checks a sentence of the user's for a list, whether it comes from add or from the file. It refuses what doctor
// would count as a problem, and returns doctor's advice.
func Sentence(list, typed string) (sentence string, advice []doctor.Finding, err error) {
	sentence = Tidy(typed)
	isControl := func(r rune) bool { return unicode.IsControl(r) && r != '\n' && r != '\t' }
	switch {
	case sentence == "":
		return "", nil, errors.New("the sentence is empty")
	case !utf8.ValidString(sentence) || strings.ContainsFunc(sentence, isControl):
		return "", nil, errors.New("the sentence holds control characters, or is not UTF-8")
	case sentence == settings.Defaults || settings.IsMisspeltDefaults(sentence):
		return "", nil, fmt.Errorf("%q is not a sentence; trustmap doctor --fix restores %q", sentence, settings.Defaults)
	}
	advice = doctor.CheckEntry(list, sentence)
	for _, finding := range advice {
		if finding.Level == doctor.Problem {
			return "", nil, fmt.Errorf("the sentence was refused: %s; %s", finding.Message, finding.Fix)
		}
	}
	return sentence, advice, nil
}
