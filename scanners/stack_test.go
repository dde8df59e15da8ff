package scanners

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"trustmap/internal/scratch"
	"trustmap/scanners/finding"
	"trustmap/scanners/formats"
	"trustmap/scanners/reader"
	"trustmap/scanners/target"
)

func TestCloudTemplatesThatBlowUpAreSkipped(t *testing.T) {
	many := strings.Repeat
	store := func(name string) string {
		return "resource a 'Microsoft.Storage/storageAccounts@1' = {\nname: " + name + "\n}\n"
	}
	loop := "{'Fn::ForEach::A': [A, [" + many("a,", 100) + "], "
	for name, c := range map[string]struct{ text, skipped string }{
		"deep.bicep":     {"var a = " + many("[", 100_000), "nested"},
		"nots.bicep":     {"var a = " + many("!", 100_000), "nested"},
		"children.bicep": {many("resource a 'b' = {\n", 10_000), "nested"},
		"large.bicep":    {many("var a = 1\n", 200_000), "too large"},
		"sums.bicep":     {store(many("1 + ", 100_000) + "1"), "too long"},
		"texts.bicep":    {"var v0 = 'xx'\n" + lines(60, "var v%[1]d = '${v%[2]d}${v%[2]d}'\n") + store("v60"), "too long"},
		"lists.bicep":    {"var v0 = []\n" + lines(60, "var v%[1]d = [v%[2]d, v%[2]d]\n") + store("v60"), "too long"},
		"loops.bicep":    {store("[for a in range(0, 9999): [for b in range(0, 9999): [a, b]]]"), "too long"},
		"padding.bicep":  {store("padLeft('a', 2000000000, '0')"), "too long"},
		"calls.bicep":    {"func f(a int) int => f(a) + f(a)\n" + store("f(1)"), "too long"},
		"blanks.bicep":   {store("1" + many("\n", 500_000) + "b: 2"), ""},
		"loops.yaml":     {"# AWS::\nResources: " + many(loop, 6) + "{A: {}}" + many("]}", 6), "too long"},
		"serverless.yml": {"v0: xx\n" + lines(60, "v%[1]d: ${self:v%[2]d}${self:v%[2]d}\n"), "too long"},
	} {
		t.Run(name, func(t *testing.T) {
			result := scanFiles(t, map[string]string{name: c.text, "sound/main.tf": scratch.Buckets("acme-builds")})
			if !slices.ContainsFunc(result.Findings, func(f finding.Finding) bool { return f.Name == "s3://acme-builds" }) {
				t.Error("the sound file was lost")
			}
			skipped := fmt.Sprint(result.Skipped)
			if !strings.Contains(skipped, c.skipped) || c.skipped == "" && len(result.Skipped) > 0 {
				t.Errorf("skipped %s, want %q", skipped, c.skipped)
			}
		})
	}
}

// FuzzServerless covers CloudFormation too, since a service holds a template. A panic is not caught here.
func FuzzServerless(f *testing.F) {
	f.Add(`params: {prod: {a: "${self:b.0, 'c'}"}}
b: [x]
resources:
  Conditions: {C: !Not [!Or [!Equals ["${param:a}", !Ref P], !And [!Condition C]]]}
  Resources:
    Fn::ForEach::L: [I, !Split [",", "a,b"], {"R${I}": {Type: "AWS::S3::Bucket", Properties: {BucketName:
      !If [C, !Select [0, [!Sub ["acme-${I}${J}", {J: !GetAtt [a, b]}]]], !FindInMap [a, b, c, DefaultValue: !Join ["", []]]]}}}]
`)
	f.Fuzz(func(t *testing.T, text string) {
		var out reader.Output
		r := reader.New(reader.NewRepo("", target.Address{}, []string{"serverless.yml"}), &out, "Serverless", "serverless.yml")
		r.Text = text
		_ = formats.For(r.Path).Read(r) // most texts are no YAML
		for _, found := range out.Findings {
			if strings.Contains(found.Name, target.Unknown) || strings.Contains(found.Name, "$") {
				t.Fatalf("%q gives %q", text, found.Name)
			}
		}
	})
}
