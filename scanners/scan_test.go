package scanners

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"trustmap/internal/scratch"
	"trustmap/scanners/finding"
	"trustmap/scanners/formats"
	"trustmap/scanners/git"
	"trustmap/scanners/reader"
)

func scanFiles(t *testing.T, files map[string]string) *finding.Scan {
	t.Helper()
	scratch.Home(t)
	return Scan(git.CurrentUser().Open(scratch.Repository(t, files)))
}

func lines(count int, format string) string {
	var text strings.Builder
	for i := range count {
		fmt.Fprintf(&text, format, i+1, i)
	}
	return text.String()
}

func bucketNamed(expression string) string {
	return "resource \"aws_s3_bucket\" \"b\" {\n bucket = " + expression + "\n}\n"
}

func TestBombsEndAndTheScanGoesOn(t *testing.T) {
	many := strings.Repeat
	list := "[" + many("1,", 500) + "]"
	for name, c := range map[string]struct{ text, skipped string }{
		"large.yaml":        {many("k: v\n", 4_000_000), "larger than"},
		"config/wide.yaml":  {many("k: v\n", 600_000), "values"},
		"deep.yaml":         {many("[", 100_000), "nested"},
		"aliases.yaml":      {"a0: &a0 [x, x]\n" + lines(60, "a%[1]d: &a%[1]d [*a%[2]d, *a%[2]d]\n"), "values"},
		"chain.yaml":        {"a0: &a0 [x]\n" + lines(300, "a%[1]d: &a%[1]d [*a%[2]d]\n"), "nested"},
		"self.yaml":         {"a: &a [*a]\n", ""},
		"package.json":      {many("[", 500_000), "nested"},
		"deep.toml":         {"a = " + many("[", 500_000), "nested"},
		"dotted.toml":       {many("a.", 100_000) + "a = 1", "nested"},
		"pom.xml":           {many("<a>", 100_000), "nested"},
		"build.gradle":      {many("{", 100_000), "nested"},
		"deep.sh":           {many("$(", 100_000), "nested"},
		"ifs.sh":            {many("if ", 80_000), "shell"},
		"long.sh":           {many("a && ", 500_000), "script over"},
		"doubling.sh":       {"v0=xx\n" + lines(60, "v%[1]d=$v%[2]d$v%[2]d\n") + "docker push $v60\n", ""},
		"sourcing.sh":       {many(". ./$x.sh; . ./sourcing$x\n", 50), ""},
		"Makefile":          {"A = $(B)$(B)\nB = $(A)$(A)\nx:\n\tdocker push $(A)\n", ""},
		"long/Dockerfile":   {"FROM a\n" + many("ARG a=b\n", 200_000), "too large for its format"},
		"config/hosts.yaml": {lines(110_000, "a%d_url: https://h%d.acme.com\n"), "30,000 places"},
		"Dockerfile":        {"ARG v0=xx\n" + lines(60, "ARG v%[1]d=$v%[2]d$v%[2]d\n") + "FROM $v60\n", ""},
		".env":              {"v0=xx\n" + lines(60, "v%[1]d=$v%[2]d$v%[2]d\n"), ""},
		"open.yaml":         {"url: " + many("${{", 100_000), ""},
		"deep/main.tf":      {bucketNamed(many("[", 500_000)), "nested"},
		"nots/main.tf":      {bucketNamed(many("!", 500_000) + `"x"`), "nested"},
		"grow/main.tf": {
			"locals {\n l0 = \"xx\"\n" + lines(60, "l%[1]d = \"${local.l%[2]d}${local.l%[2]d}\"\n") + "}\n" + bucketNamed("local.l60"),
			"",
		},
		"lists/main.tf": {
			"locals {\n l0 = [1]\n" + lines(60, "l%[1]d = [local.l%[2]d, local.l%[2]d]\n") + "}\n" + bucketNamed("local.l60"),
			"",
		},
		"loops/main.tf": {
			"locals { l = " + list + " }\n" + bucketNamed("[for a in local.l : [for b in local.l : [for c in local.l : [for d in local.l : 1]]]]"),
			"too long",
		},
		"number/main.tf": {bucketNamed(`"a${1e999999999}${format("%999999999s", "")}"`), ""},
		"cycle/main.tf":  {many("module \"m\" { source = \"./\" }\n", 50), ""},
	} {
		t.Run(name, func(t *testing.T) {
			result := scanFiles(t, map[string]string{name: c.text, "sound/main.tf": scratch.Buckets("acme-builds")})
			if !slices.ContainsFunc(result.Findings, func(f finding.Finding) bool { return f.Name == "s3://acme-builds" }) {
				t.Error("the sound file was lost")
			}
			if skipped := fmt.Sprint(result.Skipped); !strings.Contains(skipped, c.skipped) || c.skipped == "" && len(result.Skipped) > 0 {
				t.Errorf("skipped %s, want %q", skipped, c.skipped)
			}
		})
	}
}

func TestAPanicIsASkippedFile(t *testing.T) {
	dir := scratch.Repository(t, map[string]string{"a": "hunter2"})
	jobs := []job{{file: "a", format: &formats.Format{Read: func(r reader.Reader) error { panic(r.Text) }}}}
	run(reader.NewRepo(dir, new(finding.Scan).Origin(), []string{"a"}), jobs, scanLimit)
	if want := []finding.Skipped{{File: "a", Reason: errCrashed.Error()}}; !slices.Equal(jobs[0].out.Skipped, want) {
		t.Errorf("skipped %v", jobs[0].out.Skipped)
	}
}
