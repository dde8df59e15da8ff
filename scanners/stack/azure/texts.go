package azure

import (
	"strconv"
	"strings"

	"trustmap/scanners/stack"
	"trustmap/scanners/target"
	"trustmap/scanners/tree"
)

// ofTexts applies the functions that can pass an unknown part on.
func (r *run) ofTexts(name string, args arguments) *tree.Node {
	switch name {
	case "concat":
		return r.Join(stack.List(args), "")
	case "format":
		return r.format(args)
	case "tolower":
		return stack.Text(strings.ToLower(args.text(0)))
	case "toupper":
		return stack.Text(strings.ToUpper(args.text(0)))
	case "trim":
		return stack.Text(strings.TrimSpace(args.text(0)))
	case "split":
		parts := stack.Split(args.at(0), args.at(1))
		r.Spend(len(parts.Children))
		return parts
	case "uri":
		return stack.Text(strings.TrimSuffix(args.text(0), "/") + "/" + target.Unknown)
	}
	if !args.areExact() {
		return stack.Unknown()
	}
	return r.ofExactTexts(name, args)
}

// format fills in {0} and its like. One with a format of its own, such as {0:D2}, is unknown.
func (r *run) format(args arguments) *tree.Node {
	var parts []*tree.Node
	text := args.text(0)
	for {
		literal, rest, _ := strings.Cut(text, "{")
		place, rest, isClosed := strings.Cut(rest, "}")
		if !isClosed {
			return r.Join(stack.List(append(parts, stack.Text(text))), "")
		}
		value := stack.Unknown()
		if i, err := strconv.ParseUint(place, 10, 8); err == nil {
			value = args.at(int(i) + 1)
		}
		parts = append(parts, stack.Text(literal), value)
		text = rest
	}
}

func (r *run) ofExactTexts(name string, args arguments) *tree.Node {
	text, other := args.text(0), args.text(1)
	switch name {
	case "empty":
		return stack.Bool(text == "")
	case "length":
		return stack.Number(len(text))
	case "json":
		return r.parsed(text)
	}
	if len(args) < 2 {
		return stack.Unknown()
	}
	switch name {
	case "replace":
		return r.Join(stack.Split(args[0], args[1]), args.text(2))
	case "contains":
		return stack.Bool(strings.Contains(text, other))
	case "startswith":
		return stack.Bool(strings.HasPrefix(strings.ToLower(text), strings.ToLower(other)))
	case "endswith":
		return stack.Bool(strings.HasSuffix(strings.ToLower(text), strings.ToLower(other)))
	case "resembles":
		return stack.Bool(strings.EqualFold(text, other))
	case "contrasts":
		return stack.Bool(!strings.EqualFold(text, other))
	}
	return r.resized(name, args)
}

func (r *run) parsed(text string) *tree.Node {
	documents, err := tree.JSON(text)
	if err != nil || len(documents) == 0 {
		return stack.Unknown()
	}
	if text == "null" {
		return nil
	}
	return r.Import(documents[0])
}

// resized applies the functions that take a text and a number.
func (r *run) resized(name string, args arguments) *tree.Node {
	text := []rune(args.text(0))
	count, ok := stack.Int(args[1])
	if !ok {
		return stack.Unknown()
	}
	cut := min(max(count, 0), len(text))
	switch {
	case name == "take":
		return stack.Text(string(text[:cut]))
	case name == "skip", name == "substring" && len(args) == 2:
		return stack.Text(string(text[cut:]))
	case name == "substring":
		return r.resized("take", arguments{stack.Text(string(text[cut:])), args[2]})
	case name == "padleft" && len(args.text(2)) == 1 && r.SpendOn(max(count, 0)):
		return stack.Text(strings.Repeat(args.text(2), max(count-len(text), 0)) + string(text))
	}
	return stack.Unknown()
}
