package formats

import (
	"path"
	"strings"

	"trustmap/internal/table"
	"trustmap/scanners/finding"
	"trustmap/scanners/reader"
	"trustmap/scanners/target"
)

var (
	dataFolders = table.Set(`data datasets locale locales i18n lang l10n translations messages content contents posts _posts _data
		blog assets public static seeds migrations schemas dashboards issue_template openapi swagger`)
	configurationWords = table.Set(`config configs configuration conf settings appsettings env envs environment environments
		values deploy deployment infra infrastructure terraform helm k8s kubernetes manifests template templates parameters params
		stack cdk cloudformation cfn application`)
)

// A file that nothing marks as configuration is taken for data if it is larger, or one of more, than these.
const (
	maxUnknownFile   = 100 << 10
	maxUnknownFolder = 100
)

// isData tells records and translations from configuration, without opening the file. Their links are other people's.
func isData(r reader.Reader) bool {
	words := table.Split(path.Base(r.Path))
	if configurationWords.Has(words...) || r.Env == finding.Production {
		return false
	}
	dir := path.Dir(r.Path)
	folders := strings.Split(strings.ToLower(dir), "/")
	for i := len(folders) - 1; i >= 0 && !configurationWords.Has(folders[i]); i-- {
		if dataFolders.Has(folders[i]) || len(words) > 0 && words[0] == "messages" {
			return true
		}
	}
	namesEnvironment := r.Env != "" && r.Purpose != finding.Sample
	if namesEnvironment && path.Ext(r.Path) == ".json" && finding.EnvironmentIn(path.Base(r.Path)) == "" {
		return r.Repo.Size(r.Path) > maxUnknownFile // a folder such as dev holds data too
	}
	if dir == "." || namesEnvironment || configurationWords.Has(table.Split(dir)...) {
		return false
	}
	return len(r.Repo.In(dir)) > maxUnknownFolder || r.Repo.Size(r.Path) > maxUnknownFile
}

// isSilentExport recognises one of the hundreds of files that a tool such as Drupal exports into a folder, if nothing in
// its text can name a target. Telling that costs a fraction of parsing it.
func isSilentExport(r reader.Reader) bool {
	return len(r.Repo.In(path.Dir(r.Path))) > maxUnknownFolder && !mayNameTarget(r.Text)
}

func mayNameTarget(text string) bool {
	// Without their first letters, so that they fit in any spelling of a key.
	const marks = ":// arn: ucket UCKET roject ROJECT ccount CCOUNT ubscription UBSCRIPTION " +
		"epo EPO ommand cript: cripts: run: s3 gcs"
	for mark := range strings.FieldsSeq(marks) {
		if strings.Contains(text, mark) {
			return true
		}
	}
	hasImage := strings.Contains(text, "mage") || strings.Contains(text, "MAGE") || strings.Contains(text, "ontainer")
	return hasImage && strings.Contains(text, "/") || holdsHost(text)
}

func holdsHost(text string) bool {
	inWord := func(c byte) bool { return table.IsAlphanumeric(c) || c == '.' || c == '-' || c == '_' }
	for {
		dot := strings.IndexByte(text, '.')
		if dot < 0 {
			return false
		}
		start, end := dot, dot
		for start > 0 && inWord(text[start-1]) {
			start--
		}
		for end < len(text) && inWord(text[end]) {
			end++
		}
		if target.CleanHost(strings.TrimLeft(text[start:end], ".-")) != "" {
			return true
		}
		text = text[end:]
	}
}

// isTestData is isData for formats that tests use for their inputs and expected results.
func isTestData(r reader.Reader) bool {
	return r.Purpose == finding.Sample && !configurationWords.Has(table.Split(path.Base(r.Path))...) || isData(r)
}

var notConfiguration = table.Set(`.md .rst .html .lock .dockerignore .ts .tsx .js .jsx .mjs .cjs .py .go .java .kt .cs .rs .php
	.snap .png .jpg .svg .gz .zip .enc .gpg .age .patch .diff .bak .orig .tfstate .map`)

// isGenerated recognises lock files, schemas and the like by their names.
func isGenerated(name string) bool {
	const generated = "*lock.json *lock.yaml *.lock.* *shrinkwrap* *schema.json *.min.json tsconfig*.json *.tfstate.* *sbom* " +
		"*.postman_collection.json *snapshot*.json .pre-commit-* citation.* readme.* " +
		"gradlew mvnw configure"
	return table.MatchAny(generated, name)
}
