package code

import (
	"path"
	"strings"
)

// Language is a programming language that configuration is written in.
type Language uint8

// The languages. JavaScript includes TypeScript, and Kotlin stands in for sbt's Scala.
const (
	None Language = iota
	Ruby
	Python
	JavaScript
	Elixir
	PHP
	Nix
	Go
	CSharp
	Java
	Kotlin
	Groovy
)

func (l Language) String() string {
	return [...]string{"code", "Ruby", "Python", "JavaScript", "Elixir", "PHP", "Nix", "Go", "C#", "Java", "Kotlin", "Groovy"}[l]
}

// LanguageOf returns the language that a file's ending stands for.
func LanguageOf(file string) Language {
	switch strings.ToLower(path.Ext(file)) {
	case ".rb", ".rake", ".cap":
		return Ruby
	case ".py":
		return Python
	case ".js", ".mjs", ".cjs", ".ts", ".mts", ".cts":
		return JavaScript
	case ".exs":
		return Elixir
	case ".php":
		return PHP
	case ".nix":
		return Nix
	case ".go":
		return Go
	case ".cs":
		return CSharp
	case ".java":
		return Java
	case ".kts", ".sbt":
		return Kotlin
	case ".gradle", ".groovy":
		return Groovy
	}
	return None
}

func (l Language) hasHashComments() bool  { return l == PHP || !l.hasSlashComments() }
func (l Language) hasSlashComments() bool { return l.hasBraceBlocks() }
func (l Language) hasBlockComments() bool { return l == Nix || l.hasSlashComments() }

// hasBraceBlocks reports whether the body of a condition or a function stands in braces.
func (l Language) hasBraceBlocks() bool { return l != Python && l != Nix && !l.hasEndBlocks() }

// hasEndBlocks reports whether such a body is closed by the word end.
func (l Language) hasEndBlocks() bool { return l == Ruby || l == Elixir }

// hasClosures reports whether braces are always a block, also after a call, and never a map.
func (l Language) hasClosures() bool { return l == Groovy || l == Kotlin }

// hasCommands reports whether a call's arguments need no brackets.
func (l Language) hasCommands() bool { return l == Groovy || l.hasEndBlocks() }

func (l Language) hasRegexps() bool { return l == JavaScript || l == Ruby || l == Groovy }

// concatenation is the operator that joins strings.
func (l Language) concatenation() string {
	switch l {
	case PHP:
		return "."
	case Elixir:
		return "<>"
	}
	return "+"
}
