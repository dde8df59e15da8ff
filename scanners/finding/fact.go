package finding

import (
	_ "embed"
	"sync"

	"trustmap/internal/table"
)

// Topic is the sort of thing that a Fact is about.
type Topic string

// The topics, which are the sections of facts.txt.
const (
	CloudProvider Topic = "cloud"
	DeployTarget  Topic = "deploy"
	SecretStore   Topic = "secrets"
	MigrationTool Topic = "migrations"
	ProductionIaC Topic = "iac"
	Product       Topic = "product"
	Ecosystem     Topic = "ecosystem"
)

// Fact is a tool or service that a repository uses. Its name comes from a fixed vocabulary.
type Fact struct {
	Topic Topic
	Name  string
}

//go:embed facts.txt
var factTable string

var signs = sync.OnceValue(func() map[string][]Fact {
	index := map[string][]Fact{}
	for row := range table.Rows(factTable) {
		index[row.Word] = append(index[row.Word], Fact{Topic(row.Section), row.Value})
	}
	return index
})

// FactsOf returns what a sign such as "command:helm:upgrade" shows.
func FactsOf(sign string) []Fact { return signs()[sign] }

// ProductNamed returns the product that a word such as "sonar" stands for, or "".
func ProductNamed(word string) string {
	for _, fact := range FactsOf("word:" + word) {
		if fact.Topic == Product {
			return fact.Name
		}
	}
	return ""
}

// IsKnown reports whether a name is in a topic's vocabulary.
func IsKnown(topic Topic, name string) bool { return vocabulary()[Fact{topic, name}] }

var vocabulary = sync.OnceValue(func() map[Fact]bool {
	known := map[Fact]bool{}
	for row := range table.Rows(factTable) {
		known[Fact{Topic(row.Section), row.Value}] = true
	}
	return known
})
