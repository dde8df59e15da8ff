package cli

import (
	"cmp"
	"errors"
	"maps"
	"slices"

	"trustmap/internal/cli/screen"
	"trustmap/propose"
	"trustmap/scanners/target"
	"trustmap/writer"
	"trustmap/writer/doctor"
	"trustmap/writer/entry"
	"trustmap/writer/settings"
)

// The labels of the user's own sentences, as Claude Code's documentation has them.
const (
	primaryUseLabel = "Primary use of Claude Code"
	complianceLabel = "Additional context"
)

// askAboutUser asks on a first run for what no repository can tell, unless the settings or the config file say it.
func (s *session) askAboutUser(proposal *propose.Proposal, choice *writer.Choice) error {
	isFirstRun := len(s.draft.Entries()) == 0 && len(s.draft.Orgs()) == 0
	if !isFirstRun || !slices.Contains(slices.Collect(maps.Values(choice.Review)), true) {
		return nil
	}
	said := slices.Concat(environmentIn(append(settings.Managed(), s.store.Settings)), choice.Sentences[settings.Environment])
	org := mainOrg(proposal, *choice)
	name := nameField(org)
	use := sentenceField(primaryUseLabel, "What do you mainly use Claude Code for?", "software development")
	compliance := sentenceField(complianceLabel, "Do any compliance rules apply?", "we handle card data under PCI DSS")

	var fields []*screen.Field
	if org.Valid() && choice.Names[org.Name] == "" && !doctor.Fills(said, string(entry.Organization)) {
		fields = append(fields, name)
	}
	if !doctor.Fills(said, primaryUseLabel) {
		fields = append(fields, use)
	}
	if !doctor.Fills(said, complianceLabel) {
		fields = append(fields, compliance)
	}
	if len(fields) == 0 {
		return nil
	}
	if err := screen.Form("Optional: tell auto mode what no repository can. Leave any answer empty.", fields); err != nil {
		return err
	}
	if name.Answer != "" {
		choice.Names = with(choice.Names, org.Name, name.Answer)
	}
	addSentence(choice, primaryUseLabel, use.Answer)
	addSentence(choice, complianceLabel, compliance.Answer)
	return nil
}

func environmentIn(files []settings.File) []string {
	var entries []string
	for _, file := range files {
		if _, document, err := file.Read(); err == nil {
			entries = append(entries, document.List(settings.Environment)...)
		}
	}
	return entries
}

// mainOrg returns the ticked org that most of the repositories are of.
func mainOrg(proposal *propose.Proposal, choice writer.Choice) target.Target {
	counts, main := map[target.Target]int{}, target.Target{}
	for _, repository := range proposal.Repositories {
		org := repository.Remote.Org
		if choice.Review[org.Name] {
			counts[org]++
		}
		if counts[org] > counts[main] {
			main = org
		}
	}
	return main
}

func sentenceField(label, question, example string) *screen.Field {
	check := func(answer string) error { return checkAnswer(label, answer) }
	return &screen.Field{Question: question, Example: example, Check: check}
}

func nameField(org target.Target) *screen.Field {
	check := func(name string) error {
		return cmp.Or(checkAnswer(string(entry.Organization), name), entry.CheckOrgName(name))
	}
	question := "What is the organisation behind " + org.Name + " called?"
	return &screen.Field{Question: question, Example: "Acme Retail", Check: check}
}

// checkAnswer refuses what doctor would count as a problem.
func checkAnswer(label, answer string) error {
	for _, finding := range doctor.CheckEntry(settings.Environment, label+": "+answer) {
		if finding.Level == doctor.Problem {
			return errors.New(finding.Message)
		}
	}
	return nil
}

func addSentence(choice *writer.Choice, label, answer string) {
	if answer != "" {
		sentences := append(slices.Clone(choice.Sentences[settings.Environment]), label+": "+answer)
		choice.Sentences = with(choice.Sentences, settings.Environment, sentences)
	}
}

// with returns a copy of a map, which may be nil, with one more value.
func with[V any](values map[string]V, key string, value V) map[string]V {
	result := map[string]V{}
	maps.Copy(result, values)
	result[key] = value
	return result
}
