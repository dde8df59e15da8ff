package terraform

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"trustmap/internal/scratch"
	"trustmap/scanners/finding"
	"trustmap/scanners/reader"
	"trustmap/scanners/target"
)

func scan(t *testing.T, read func(reader.Reader), start string, files map[string]string) *reader.Output {
	t.Helper()
	scratch.Home(t)
	dir := scratch.Dir(t)
	scratch.Write(t, dir, files)
	out := &reader.Output{}
	read(reader.New(reader.NewRepo(dir, target.Address{}, slices.Sorted(maps.Keys(files))), out, "Terraform", start))
	return out
}

func hasBucket(out *reader.Output, name string) bool {
	return slices.ContainsFunc(out.Findings, func(f finding.Finding) bool { return f.ID() == name })
}

// nested puts a text into itself, where it has an @, and ends with the innermost one.
func nested(text, innermost string, times int) string {
	for range times {
		innermost = strings.Replace(text, "@", innermost, 1)
	}
	return innermost
}

func TestEvaluationEndsAndKeepsWhatWasFoundBefore(t *testing.T) {
	var doubling strings.Builder
	for i := range 80 {
		fmt.Fprintf(&doubling, "l%d = [local.l%d, local.l%[2]d]\n", i, i+1)
	}
	bucket := func(name string) string { return `resource "aws_s3_bucket" "b" { bucket = ` + name + " }\n" }
	dynamic := "dynamic \"a\" {\nfor_each = range(100)\ncontent {\n@\n}\n}"
	defaults := "object({a = optional(list(@), [{},{},{},{}])})"
	variable := func(declared string) string { return "variable \"v\" {\ndefault = {}\ntype = " + declared + "\n}\n" }
	for name, files := range map[string]map[string]string{
		"doubling locals":   {"main.tf": "locals {\n" + doubling.String() + "}\n" + bucket("local.l0")},
		"loops in loops":    {"main.tf": bucket(nested("[for x in range(50) : @]", "1", 8))},
		"products":          {"main.tf": bucket("setproduct(" + strings.Repeat("range(99),", 9) + ")[0][0]")},
		"tries in tries":    {"main.tf": bucket(nested("try(@)", "var.x", 60))},
		"a wide field":      {"main.tf": bucket(`format("%999999999d", 1)`)},
		"a huge number":     {"main.tf": bucket(`"${1e999999999}-${tonumber("1e99999999")}"`)},
		"dynamic blocks":    {"main.tf": "resource \"a\" \"b\" {\n" + nested(dynamic, `url = "a.b.c"`, 8) + "\n}\n"},
		"nested defaults":   {"main.tf": variable(nested(defaults, "any", 20)) + bucket("var.v")},
		"a circle of calls": {"main.tf": "module \"m\" {\nsource = \"./\"\ncount = 400\n}\n"},
		"an output fed back": {
			"main.tf":   "module \"m\" {\nsource = \"./m\"\nv = module.m.o\n}\n" + bucket("module.m.o"),
			"m/main.tf": "variable \"v\" {}\noutput \"o\" { value = var.v }\n",
		},
		"instances of each other": {
			"main.tf": "resource \"a\" \"b\" {\ncount = 9\nname = a.b[0].name\n}\n" + bucket("a.b[0].name"),
		},
		"a template in itself": {
			"main.tf": bucket(`templatefile("a.tftpl", {})`),
			"a.tftpl": strings.Repeat(`${templatefile("a.tftpl", {})}`, 9),
		},
		"a deep template": {"main.tf": bucket(`templatefile("a.tftpl", {})`), "a.tftpl": "${" + strings.Repeat("(", 200_000)},
		"deep JSON":       {"main.tf": bucket(`jsondecode(file("a.json"))`), "a.json": strings.Repeat("[", 200_000)},
	} {
		t.Run(name, func(t *testing.T) {
			files["a.tf"] = scratch.Buckets("till-first")
			out := scan(t, ReadFolder, "a.tf", files)
			if !hasBucket(out, "till-first") {
				t.Errorf("found %v", out.Findings)
			}
		})
	}
}

func TestAModuleThatSpendsItsBudgetIsListed(t *testing.T) {
	loops := nested("[for x in range(50) : @]", `"a.b.c"`, 8)
	out := scan(t, ReadFolder, "main.tf", map[string]string{"main.tf": "locals { hosts = " + loops + " }"})
	if !slices.Contains(out.Skipped, finding.Skipped{File: "main.tf", Reason: errOverBudget.Error()}) {
		t.Errorf("skipped %v", out.Skipped)
	}
}

func TestManyInstancesThatReferToManyOthersStayInTheBudget(t *testing.T) {
	out := scan(t, ReadFolder, "main.tf", map[string]string{"main.tf": `
		resource "aws_s3_bucket" "b" {
			count  = 500
			bucket = "till-${count.index}"
		}
		resource "aws_s3_bucket_acl" "b" {
			count  = 500
			bucket = aws_s3_bucket.b[count.index].id
		}`})
	if len(out.Findings) != 1000 || len(out.Skipped) > 0 {
		t.Errorf("found %d and skipped %v", len(out.Findings), out.Skipped)
	}
}

func TestABlockOfTooManyPartsCostsOnlyItsFile(t *testing.T) {
	out := scan(t, ReadFolder, "a.tf", map[string]string{
		"a.tf": scratch.Buckets("till-first"),
		"b.tf": "provider \"aws\" {\n" + strings.Repeat("a {}\n", maxParts+1) + "}\n",
		"c.tf": "locals {\n" + strings.Repeat("a = 1\n", maxParts+1) + "}\n",
	})
	want := []finding.Skipped{{File: "b.tf", Reason: errManyParts.Error()}}
	if !hasBucket(out, "till-first") || !slices.Equal(out.Skipped, want) {
		t.Errorf("found %v and skipped %v", out.Findings, out.Skipped)
	}
}

func TestOverridesAreChargedFor(t *testing.T) {
	many := strings.Repeat("terraform {}\n", 10_000)
	out := scan(t, ReadFolder, "a.tf", map[string]string{"a.tf": many, "override.tf": many})
	if !slices.Contains(out.Skipped, finding.Skipped{File: "a.tf", Reason: errOverBudget.Error()}) {
		t.Errorf("skipped %v", out.Skipped)
	}
}

func TestFilesThatReadEachOtherEnd(t *testing.T) {
	reads := strings.Repeat(`read_terragrunt_config("terragrunt.hcl"),`, 9)
	out := scan(t, ReadFile, unitFile, map[string]string{
		unitFile: "inputs = { bucket = \"till-first\" }\nlocals { urls = [" + reads + "] }\n",
	})
	if !hasBucket(out, "till-first") {
		t.Errorf("found %v", out.Findings)
	}
}

func TestBakeTargetsThatInheritEachOtherEnd(t *testing.T) {
	out := scan(t, ReadBake, "bake.hcl", map[string]string{
		"bake.hcl": `
			target "a" { inherits = ["b"] }
			target "b" {
				inherits = ["a", "b"]
				tags     = ["quay.io/till/a"]
			}`,
	})
	if len(out.Findings) == 0 || len(out.Skipped) > 0 {
		t.Errorf("found %v and skipped %v", out.Findings, out.Skipped)
	}
}

func TestAFileThatGivesAValueIsAnInput(t *testing.T) {
	out := scan(t, ReadFolder, "main.tf", map[string]string{
		"main.tf":    `resource "aws_s3_bucket" "b" { bucket = yamldecode(file("names.yaml")).store }`,
		"names.yaml": "store: till-named\n",
	})
	if !hasBucket(out, "till-named") || !slices.Contains(out.Inputs, "names.yaml") {
		t.Errorf("found %v from %v", out.Findings, out.Inputs)
	}
}
