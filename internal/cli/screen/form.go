package screen

import (
	"os"
	"strings"

	"charm.land/bubbles/v2/key"
	"charm.land/bubbles/v2/textinput"
	tea "charm.land/bubbletea/v2"
)

// Field is a question that is answered in the user's own words. Its texts must be Safe.
type Field struct {
	Question string
	Example  string
	// Check returns why an answer cannot be taken.
	Check func(answer string) error
	// Answer stays empty if the question is skipped.
	Answer string
}

// Form asks questions that the user may skip, and puts the answers in place.
func Form(title string, fields []*Field) error {
	f := newForm(title, fields)
	return run(f, &f.accepted)
}

func newForm(title string, fields []*Field) *form {
	f := &form{title: title, fields: fields, keys: newKeyMap(), width: 80, colours: ColoursOf(os.Stderr)}
	for range fields {
		f.inputs = append(f.inputs, newInput(""))
	}
	f.inputs[0].Focus()
	return f
}

type form struct {
	title    string
	fields   []*Field
	inputs   []textinput.Model
	at       int
	refusal  string // of the answer at hand
	keys     keyMap
	width    int
	colours  Colours
	accepted bool
}

func (f *form) Init() tea.Cmd { return nil }

func (f *form) Update(message tea.Msg) (tea.Model, tea.Cmd) {
	if size, ok := message.(tea.WindowSizeMsg); ok && size.Width > 0 {
		f.width = size.Width
	}
	pressed, _ := message.(tea.KeyPressMsg)
	switch {
	case key.Matches(pressed, f.keys.interrupt):
		return f, tea.Quit
	case pressed.Code == tea.KeyEscape:
		f.accepted = true
	case pressed.Code == tea.KeyUp || pressed.String() == "shift+tab":
		f.moveTo(max(f.at-1, 0))
	case pressed.Code == tea.KeyDown || pressed.Code == tea.KeyTab:
		f.moveTo(min(f.at+1, len(f.fields)-1))
	case key.Matches(pressed, f.keys.accept):
		f.moveTo(f.at + 1)
	default:
		f.inputs[f.at].SetWidth(max(f.width-len("> ")-1, 1))
		f.inputs[f.at], _ = f.inputs[f.at].Update(message) // its commands blink the cursor
	}
	if f.accepted {
		return f, tea.Quit
	}
	return f, nil
}

// moveTo takes the answer at hand and goes to another field, or past the last to the end. A refused answer stays at hand.
func (f *form) moveTo(next int) {
	field, answer := f.fields[f.at], strings.TrimSpace(f.inputs[f.at].Value())
	f.refusal = ""
	if err := field.Check(answer); answer != "" && err != nil {
		f.refusal = "That cannot be written: " + Safe(err.Error())
		return
	}
	field.Answer = answer
	if next == len(f.fields) {
		f.accepted = true
		return
	}
	f.inputs[f.at].Blur()
	f.at = next
	f.inputs[f.at].Focus()
}

func (f *form) View() tea.View {
	var lines []string
	add := func(style Style, text string) { lines = append(lines, f.colours.wrapped(style, text, f.width)...) }
	add(Bold, f.title)
	for i, field := range f.fields {
		lines = append(lines, "")
		add("", field.Question)
		add(Dim, "For example: "+field.Example)
		if i != f.at {
			lines = append(lines, "  "+f.inputs[i].View())
			continue
		}
		lines = append(lines, f.colours.Paint(Cyan, "> ")+f.inputs[i].View())
		add(Yellow, f.refusal)
	}
	lines = append(lines, "")
	keys := []key.Binding{meaning("enter", "next"), meaning("↑", "back"), meaning("esc", "skip the rest")}
	add(Dim, newHelp().ShortHelpView(keys))
	view := tea.NewView(strings.Join(lines, "\n"))
	view.AltScreen = true
	return view
}
