package screen

import (
	"charm.land/bubbles/v2/help"
	"charm.land/bubbles/v2/key"
	"charm.land/bubbles/v2/textinput"
)

// keyMap holds the keys of the checklist and the form.
type keyMap struct {
	up, down, pageUp, pageDown, first, last key.Binding
	unfold, fold                            key.Binding
	tick, group, wildcard, offer            key.Binding
	filter, help                            key.Binding
	accept, leave, interrupt                key.Binding
}

func binding(shown, does string, keys ...string) key.Binding {
	return key.NewBinding(key.WithKeys(keys...), key.WithHelp(shown, does))
}

// meaning is help on a key that does something else for the moment.
func meaning(name, does string) key.Binding { return binding(name, does, name) }

func newKeyMap() keyMap {
	return keyMap{
		up:        binding("↑ k", "up", "up", "k"),
		down:      binding("↓ j", "down", "down", "j"),
		pageUp:    binding("pgup", "page up", "pgup"),
		pageDown:  binding("pgdn", "page down", "pgdown"),
		first:     binding("home", "first", "home"),
		last:      binding("end", "last", "end"),
		unfold:    binding("→", "unfold", "right", "l"),
		fold:      binding("←", "fold", "left", "h"),
		tick:      binding("space", "tick", "space", "x"),
		group:     binding("g", "tick the whole group", "g"),
		wildcard:  binding("w", "all of a domain", "w"),
		offer:     binding("W", "the wildcard offered", "W"),
		filter:    binding("/", "filter", "/"),
		help:      binding("?", "keys", "?"),
		accept:    binding("enter", "continue", "enter", "ctrl+j"),
		leave:     binding("esc", "cancel", "esc", "q", "ctrl+d"),
		interrupt: binding("ctrl+c", "cancel", "ctrl+c"),
	}
}

// newHelp returns key help without styles, since Colours paints what is drawn.
func newHelp() help.Model {
	return help.Model{ShortSeparator: " · ", FullSeparator: "   ", Ellipsis: "…"}
}

// newInput returns a text input without styles.
func newInput(prompt string) textinput.Model {
	const longestInput = 200
	input := textinput.New()
	input.Prompt, input.CharLimit = prompt, longestInput
	input.SetStyles(textinput.Styles{})
	input.KeyMap.Paste.Unbind() // it would run a program from the PATH; the terminal's own paste works
	return input
}
