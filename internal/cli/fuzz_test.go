package cli

import (
	"path"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"trustmap/internal/scratch"
)

// FuzzRepository changes one file of a fixture. Nothing may crash, and no entry may leave the fixed wording.
func FuzzRepository(f *testing.F) {
	type place struct {
		archive *txtar.Archive
		name    string
	}
	var places []place
	fixtures, _ := filepath.Glob("../../testdata/[fr]*/*.txtar") // formats and repositories
	for _, fixture := range fixtures {
		archive, err := txtar.ParseFile(fixture)
		if err != nil {
			f.Fatal(err)
		}
		for _, file := range archive.Files {
			f.Add(uint(len(places)), string(file.Data))
			places = append(places, place{archive, file.Name})
		}
	}
	scratch.Home(f)
	f.Fuzz(func(t *testing.T, which uint, text string) {
		changed, files := places[which%uint(len(places))], map[string]string{}
		for _, file := range changed.archive.Files {
			files[file.Name] = string(file.Data)
		}
		files[changed.name] = text
		r := scanOf(t, scratch.Repository(t, files))
		checkNoCrash(t, r)
		checkSafe(t, r)
	})
}

// FuzzFileName gives a file any name, since its name alone chooses a format, and through a template another.
func FuzzFileName(f *testing.F) {
	for _, seed := range []string{"a.yaml.tpl.j2", ".env.example.dist", ".j2", "roles/a/templates/.in.in", "hosts.J2.erb", "a.tf.in"} {
		f.Add(seed)
	}
	scratch.Home(f)
	f.Fuzz(func(t *testing.T, name string) {
		const allowed = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-._/"
		isFit := name != "." && path.Clean(name) == name && filepath.IsLocal(name) && len(name) < 200
		if !isFit || strings.Trim(name, allowed) != "" || strings.HasPrefix(name, ".git") {
			t.Skip()
		}
		checkNoCrash(t, scanOf(t, scratch.Repository(t, map[string]string{name: "url: https://api.acme.com\n"})))
	})
}

func checkNoCrash(t *testing.T, r report) {
	t.Helper()
	for _, file := range r.Skipped {
		if strings.Contains(file.Reason, "crashed") {
			t.Errorf("%s crashed", file.File)
		}
	}
}

// FuzzCredentials puts a password, among any characters that a URL allows there, wherever people put one.
func FuzzCredentials(f *testing.F) {
	for _, seed := range []string{"", ".com", ".acme.com/", ".acme.com,", "@", "#", ".acme.com;x="} {
		f.Add("", seed)
		f.Add("x@", seed)
	}
	scratch.Home(f)
	f.Fuzz(func(t *testing.T, before, after string) {
		password := before + "hunter2" + after
		const allowed = "abcdefghijklmnopqrstuvwxyz0123456789-._~!&*+,;=:@/?#%"
		if strings.Trim(password, allowed) != "" || strings.Contains(password, "://") {
			t.Skip()
		}
		url := "https://first.me:" + password + "@db.acme.com/app"
		files := scratch.Git(`"` + url + `"`)
		files[".env"] = "DATABASE_URL=" + url + "\nDB_PASSWORD=" + password + "\nBUCKET_SECRET_KEY=" + password
		files["app.yml"] = "url: '" + url + "'\ntoken: '" + password + "'"
		files["run.sh"] = "curl -u 'me:" + password + "' '" + url + "'\ndocker login --password '" + password + "'"
		files[".npmrc"] = "registry=" + url
		files["package.json"] = `{"broken": ` + password
		checkSafe(t, scanOf(t, scratch.Repository(t, files)), "hunter2")
	})
}
