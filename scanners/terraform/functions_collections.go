package terraform

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
	"github.com/zclconf/go-cty/cty/function/stdlib"
)

// These are the functions on collections that go-cty lacks, or that Terraform defines in another way.

func same(args []cty.Value) (cty.Value, error) { return args[0], nil }

func list(args []cty.Value) (cty.Value, error) { return cty.TupleVal(args), nil }

func toList(args []cty.Value) (cty.Value, error) {
	if args[0].Type().IsSetType() {
		return convert.Convert(args[0], cty.List(cty.DynamicPseudoType))
	}
	return args[0], nil
}

func pairs(args []cty.Value) (cty.Value, error) {
	object := map[string]cty.Value{}
	for pair := range slices.Chunk(args, 2) {
		object[pair[0].AsString()] = pair[1]
	}
	return cty.ObjectVal(object), nil
}

func lookup(args []cty.Value) (cty.Value, error) {
	value, problems := hcl.Index(args[0], args[1], nil)
	if !problems.HasErrors() {
		return value, nil
	}
	return args[2], nil
}

func coalesce(args []cty.Value) (cty.Value, error) {
	for _, arg := range args {
		unmarked, _ := arg.Unmark()
		if !unmarked.IsNull() && scalarText(unmarked) != "" {
			return arg, nil
		}
	}
	return cty.DynamicVal, errNoResult
}

func length(args []cty.Value) (cty.Value, error) {
	if args[0].Type() == cty.String {
		return stdlib.Strlen(args[0])
	}
	return args[0].Length(), nil
}

func index(args []cty.Value) (cty.Value, error) {
	if !args[0].IsWhollyKnown() {
		return cty.DynamicVal, nil
	}
	at := slices.IndexFunc(args[0].AsValueSlice(), args[1].RawEquals)
	if at < 0 {
		return cty.DynamicVal, errNoResult
	}
	return cty.NumberIntVal(int64(at)), nil
}

func one(args []cty.Value) (cty.Value, error) {
	switch args[0].LengthInt() {
	case 0:
		return cty.NullVal(cty.DynamicPseudoType), nil
	case 1:
		return args[0].AsValueSlice()[0], nil
	}
	return cty.DynamicVal, errNoResult
}

func allTrue(args []cty.Value) (cty.Value, error) {
	result := cty.True
	for _, element := range args[0].AsValueSlice() {
		result = result.And(element)
	}
	return result, nil
}

func anyTrue(args []cty.Value) (cty.Value, error) {
	result := cty.False
	for _, element := range args[0].AsValueSlice() {
		result = result.Or(element)
	}
	return result, nil
}

func setProduct(args []cty.Value) (cty.Value, error) {
	weight := len(args) * elementWeight
	for _, arg := range args {
		weight *= max(arg.LengthInt(), 1)
		if weight > maxValue {
			return giveUp(args)
		}
	}
	return stdlib.SetProduct(args...)
}
