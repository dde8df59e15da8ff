package screen

import (
	"fmt"
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"
)

var namedKeys = map[string]rune{
	"space": tea.KeySpace, "enter": tea.KeyEnter, "esc": tea.KeyEscape, "up": tea.KeyUp, "down": tea.KeyDown,
	"left": tea.KeyLeft, "right": tea.KeyRight, "home": tea.KeyHome, "end": tea.KeyEnd,
	"pgup": tea.KeyPgUp, "pgdown": tea.KeyPgDown,
}

// typeKeys presses keys that are separated by spaces, and waits for advice after each. Any other word is typed.
func typeKeys(model tea.Model, keys string) {
	for word := range strings.FieldsSeq(keys) {
		presses := []tea.KeyPressMsg{{Code: namedKeys[word]}}
		if namedKeys[word] == 0 {
			presses = nil
			for _, r := range word {
				presses = append(presses, tea.KeyPressMsg{Code: r, Text: string(r)})
			}
		}
		for _, press := range presses {
			if _, next := model.Update(press); next != nil {
				if advice, ok := next().(Advice); ok {
					model.Update(advice)
				}
			}
		}
	}
}

func host(name string, ticked bool) *Item { return &Item{Label: name, Name: name, Ticked: ticked} }

func domainRow(domain string, ticked bool, labels ...string) *Row {
	row := &Row{Label: domain, Summary: fmt.Sprint(len(labels), " hosts"), All: host("*."+domain, false)}
	for _, label := range labels {
		row.Items = append(row.Items, host(strings.TrimPrefix(label+"."+domain, "."), ticked))
	}
	return row
}

// shop has a question, a domain and a bucket, in that order.
func shop() *List {
	return &List{Title: "Tick", Sections: []*Section{
		{Title: "Yours?", Rows: []*Row{domainRow("tillworks.io", false, "api", "cdn")}},
		{Title: "Own", Rows: []*Row{domainRow("acme.com", true, "", "api", "stage"), RowOf(host("s3://acme-stage", true))}},
	}}
}

func trusted(list *List) string {
	var names []string
	for _, item := range list.Items() {
		if item.IsOn() {
			names = append(names, item.Name)
		}
	}
	return strings.Join(names, " ")
}

func expectShown(t *testing.T, model tea.Model, texts ...string) {
	t.Helper()
	view := model.View().Content
	for _, text := range texts {
		if !strings.Contains(strings.Join(strings.Fields(view), " "), text) {
			t.Errorf("%q is not in:\n%s", text, view)
		}
	}
}

func TestKeysTickWhatTheyShow(t *testing.T) {
	const acme, bucket, tillworks = "acme.com api.acme.com stage.acme.com", "s3://acme-stage", "api.tillworks.io cdn.tillworks.io"
	for keys, want := range map[string][]string{
		"":                                 {acme, bucket},
		"space":                            {tillworks, acme, bucket},
		"j space":                          {bucket},
		"j space x":                        {acme, bucket},
		"j w":                              {acme, bucket, "*.acme.com"},
		"j w w":                            {acme, bucket},
		"j w space":                        {bucket},
		"j w space space":                  {acme, bucket},
		"w":                                {tillworks, acme, bucket, "*.tillworks.io"},
		"end w":                            {acme, bucket},
		"j g":                              {},
		"j right j g":                      {bucket},
		"j right j j space left":           {"acme.com stage.acme.com", bucket},
		"j w right j j space":              {"acme.com stage.acme.com", bucket},
		"j w right j space":                {"api.acme.com stage.acme.com", bucket, "*.acme.com"},
		"end k up home pgdown space":       {acme},
		"pgdown pgup space":                {tillworks, acme, bucket},
		"/stage space g w q":               {acme, bucket},
		"/stage enter g":                   {"acme.com api.acme.com"},
		"/STAGE enter space esc j j":       {"acme.com api.acme.com", bucket},
		"/nothing enter space g w j right": {acme, bucket},
	} {
		list := shop()
		typeKeys(newChecklist(list, false), keys)
		if got := trusted(list); got != strings.Join(want, " ") {
			t.Errorf("%q gives %s", keys, got)
		}
	}
}

func TestOnlyATickOfTheWholeRowIsAYes(t *testing.T) {
	for keys, want := range map[string]bool{
		"space": true, "w": true, "space right j space": true,
		"space space": false, "right j space j space": false, "/tillworks enter space": false,
		"space right j space j space": false,
	} {
		list := shop()
		typeKeys(newChecklist(list, false), keys)
		if got := list.Sections[0].Rows[0].Yes; got != want {
			t.Errorf("%q gives %t", keys, got)
		}
	}
}

func TestAWildcardTakesInADeclinedHostOnlyAtASecondPress(t *testing.T) {
	list := shop()
	c := newChecklist(list, false)
	all := list.Sections[1].Rows[0].All
	typeKeys(c, "j right j j space w")
	expectShown(t, c, "It takes in what you declined: api.acme.com")
	typeKeys(c, "k w")
	if all.Ticked {
		t.Fatal("the wildcard was ticked unasked")
	}
	typeKeys(c, "w")
	expectShown(t, c, "[*] api.acme.com", "4 of 6 ticked, with *.acme.com")
}

func TestWhatIsRefusedCannotBeTicked(t *testing.T) {
	list := shop()
	list.Sections[0].Rows[0].All.Refusal = "It would take in a declined host."
	list.Sections[0].Rows[0].Items[1].Refusal = "Never."
	c := newChecklist(list, false)
	typeKeys(c, "w")
	expectShown(t, c, "It would take in a declined host.", "4 of 5 ticked")
	typeKeys(c, "space right j j space")
	if got := trusted(list); strings.Contains(got, "*") || strings.Contains(got, "cdn") {
		t.Errorf("got %s", got)
	}
}

func TestAnItemIsOffWithoutTheOneThatItNeeds(t *testing.T) {
	bucket := host("s3://acme-members", true)
	protection := &Item{Label: "personal data", Ticked: true, Needs: bucket}
	c := newChecklist(&List{Sections: []*Section{{Rows: []*Row{RowOf(bucket), RowOf(protection)}}}}, false)
	typeKeys(c, "space j space")
	expectShown(t, c, "[ ] personal data", "applies only once s3://acme-members is ticked")
	typeKeys(c, "k space")
	expectShown(t, c, "[x] personal data")
}

func TestAnOfferedWildcardIsOneKeyAwayAndCanBeTakenBack(t *testing.T) {
	row := domainRow("acme.com", true, "a.apps", "b.apps", "www")
	list := &List{Sections: []*Section{{Rows: []*Row{row}}}}
	list.Advise = func() func() Advice {
		var advice Advice
		if !row.Items[1].IsCovered() {
			advice = Advice{Warning: "No room for 2.", Offer: host("*.apps.acme.com", false), Gain: "which covers both"}
		}
		return func() Advice { return advice }
	}
	c := newChecklist(list, false)
	expectShown(t, c, "No room for 2. Press W to trust *.apps.acme.com, which covers both.")
	typeKeys(c, "W W right")
	expectShown(t, c, "[*] *.apps.acme.com [*] a.apps.acme.com [*] b.apps.acme.com [x] www.acme.com")
	if strings.Contains(c.View().Content, "No room") {
		t.Error("the advice is stale")
	}
	typeKeys(c, "j space")
	expectShown(t, c, "[ ] *.apps.acme.com [x] a.apps.acme.com", "No room for 2.")
}

func TestEscapeClearsAFilterBeforeItCancels(t *testing.T) {
	c := newChecklist(shop(), false)
	typeKeys(c, "/cdn enter")
	if _, next := c.Update(tea.KeyPressMsg{Code: tea.KeyEscape}); next != nil || c.isFiltered() {
		t.Error("the first escape did not just clear the filter")
	}
	if _, next := c.Update(tea.KeyPressMsg{Code: tea.KeyEscape}); next == nil || c.accepted {
		t.Error("the second escape did not cancel")
	}
}

func largeList() *List {
	row := domainRow("acme.com", true)
	for i := range 3000 {
		if i%20 == 0 {
			row.Items = append(row.Items, host(fmt.Sprintf("*.team-%d.acme.com", i/20), true))
		}
		item := host(fmt.Sprintf("%s-%d.team-%d.acme.com", strings.Repeat("service", 1+i%12), i, i/20), true)
		item.Reason, item.Places = "the repository serves it", []string{strings.Repeat("deep/", 30) + "ingress.yaml:12"}
		row.Items = append(row.Items, item)
	}
	return &List{Title: "Tick what is your team's own.", Sections: []*Section{{Title: "Own", Rows: []*Row{row}}}}
}

func TestTheScreenFitsAndShowsTheCursorAndTheEndOfEachName(t *testing.T) {
	for _, size := range []tea.WindowSizeMsg{{Width: 120, Height: 40}, {Width: 80, Height: 24}, {Width: 40, Height: 14}} {
		c := newChecklist(largeList(), true)
		c.Update(size)
		for key := range strings.FieldsSeq("right pgdown pgdown ? k ? end k pgup /service-11 enter j esc home") {
			typeKeys(c, key)
			view := ansi.Strip(c.View().Content)
			lines := strings.Split(view, "\n")
			if len(lines) != size.Height || !strings.Contains(view, "\n> [") {
				t.Fatalf("after %s:\n%s", key, view)
			}
			for _, line := range lines {
				isItem := strings.Contains(line, "[*]")
				if ansi.StringWidth(line) > size.Width || isItem && !strings.Contains(line, "acme.com") {
					t.Fatalf("after %s, the line %q", key, line)
				}
			}
		}
	}
}

func TestATinyTerminalIsNoCrash(t *testing.T) {
	c := newChecklist(shop(), true)
	c.Update(tea.WindowSizeMsg{Width: 1, Height: 1})
	typeKeys(c, "right j w ? /a enter end")
	if view := c.View().Content; ansi.StringWidth(strings.Split(view, "\n")[0]) > 1 {
		t.Errorf("it draws %q", view)
	}
}

// BenchmarkKeyPress is one key and the drawing after it, with 3,000 hosts unfolded.
func BenchmarkKeyPress(b *testing.B) {
	presses := map[string][]string{"move": {"j"}, "tick": {"space"}, "wildcard": {"w"}, "filter": {"/", "e", "esc"}}
	for name, keys := range presses {
		b.Run(name, func(b *testing.B) {
			c := newChecklist(largeList(), true)
			c.Update(tea.WindowSizeMsg{Width: 120, Height: 40})
			typeKeys(c, "right j j")
			for i := 0; b.Loop(); i++ {
				typeKeys(c, keys[i%len(keys)])
				c.View()
			}
		})
	}
}
