package terraform

import (
	"errors"
	"path"
	"regexp"
	"strings"
	"sync"

	"github.com/hashicorp/hcl/v2/ext/customdecode"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/function/stdlib"

	"trustmap/internal/table"
)

// pure are the functions that work on their arguments alone. None reads a file or the environment.
var pure = sync.OnceValue(func() map[string]function.Function {
	return map[string]function.Function{
		"lower": stdlib.LowerFunc, "upper": stdlib.UpperFunc, "title": stdlib.TitleFunc, "strrev": stdlib.ReverseFunc,
		"trim": stdlib.TrimFunc, "trimspace": stdlib.TrimSpaceFunc, "chomp": stdlib.ChompFunc,
		"trimprefix": stdlib.TrimPrefixFunc, "trimsuffix": stdlib.TrimSuffixFunc, "substr": stdlib.SubstrFunc,
		"split": stdlib.SplitFunc, "join": bounded(stdlib.JoinFunc), "replace": bounded(plainly(replace)),
		"format": bounded(stdlib.FormatFunc), "formatlist": bounded(stdlib.FormatListFunc),
		"regex": bounded(stdlib.RegexFunc), "regexall": bounded(stdlib.RegexAllFunc),
		"startswith": stringTest(strings.HasPrefix), "endswith": stringTest(strings.HasSuffix),
		"strcontains": stringTest(strings.Contains), "basename": onString(path.Base), "dirname": onString(path.Dir),

		"min": stdlib.MinFunc, "max": stdlib.MaxFunc, "abs": stdlib.AbsoluteFunc, "signum": stdlib.SignumFunc,
		"floor": stdlib.FloorFunc, "ceil": stdlib.CeilFunc, "range": stdlib.RangeFunc,

		"concat": stdlib.ConcatFunc, "merge": stdlib.MergeFunc, "flatten": stdlib.FlattenFunc, "compact": stdlib.CompactFunc,
		"keys": stdlib.KeysFunc, "values": stdlib.ValuesFunc, "element": stdlib.ElementFunc, "slice": stdlib.SliceFunc,
		"contains": stdlib.ContainsFunc, "zipmap": stdlib.ZipmapFunc, "distinct": stdlib.DistinctFunc, "sort": stdlib.SortFunc,
		"reverse": stdlib.ReverseListFunc, "chunklist": stdlib.ChunklistFunc, "coalescelist": stdlib.CoalesceListFunc,
		"setunion": stdlib.SetUnionFunc, "setintersection": stdlib.SetIntersectionFunc, "setsubtract": stdlib.SetSubtractFunc,
		"setproduct": plainly(setProduct), "length": plainly(length), "index": plainly(index), "one": plainly(one),
		"alltrue": plainly(allTrue), "anytrue": plainly(anyTrue), "lookup": withMarks(lookup), "coalesce": withMarks(coalesce),
		"list": withMarks(list), "map": plainly(pairs), // as Terraform 0.11 wrote them

		"toset": stdlib.MakeToFunc(cty.Set(cty.DynamicPseudoType)), "tostring": stdlib.MakeToFunc(cty.String),
		"tonumber": stdlib.MakeToFunc(cty.Number), "tobool": stdlib.MakeToFunc(cty.Bool),
		"tolist": withMarks(toList), "tomap": withMarks(same), "sensitive": withMarks(same), "nonsensitive": withMarks(same),
		"try": lazily(try), "can": lazily(can),

		"jsondecode": plainly(decodeJSON), "yamldecode": plainly(decodeYAML), "csvdecode": stdlib.CSVDecodeFunc,
		"jsonencode": plainly(encodeJSON), "yamlencode": plainly(encodeJSON), // JSON is YAML
	}
})

// unifies reports whether a function may compare each element of an argument with each other one.
func unifies(name string) bool {
	return table.MatchAny("set* toset distinct compact sort chunklist join", name)
}

// functions returns those that an expression calls.
func (s *scope) functions(names []string) map[string]function.Function {
	if len(names) == 0 {
		return nil
	}
	called := make(map[string]function.Function, len(names))
	for _, name := range names {
		known, isPure := pure()[strings.TrimPrefix(name, "core::")]
		if !isPure {
			s.scopeUses++
			known = plainly(s.fileFunction(name))
		}
		called[name] = known
	}
	return called
}

// body is what a function does. go-cty turns a panic on the wrong arguments into an error.
type body func(args []cty.Value) (cty.Value, error)

func newFunction(parameter function.Parameter, call body) function.Function {
	return function.New(&function.Spec{
		VarParam: &parameter,
		Type:     function.StaticReturnType(cty.DynamicPseudoType),
		Impl:     func(args []cty.Value, _ cty.Type) (cty.Value, error) { return call(args) },
	})
}

// plainly makes a function that is given only known and unmarked arguments. Its result gets all their marks.
func plainly(call body) function.Function {
	return newFunction(function.Parameter{Type: cty.DynamicPseudoType, AllowNull: true, AllowDynamicType: true}, call)
}

// withMarks makes a function that picks among its arguments, and so passes on only the marks of what it picks.
func withMarks(call body) function.Function {
	anything := function.Parameter{
		Type: cty.DynamicPseudoType, AllowNull: true, AllowDynamicType: true, AllowUnknown: true, AllowMarked: true,
	}
	return newFunction(anything, call)
}

// lazily makes a function that is given its arguments unevaluated. HCL's own try evaluates each twice, and drops marks.
func lazily(call body) function.Function {
	return newFunction(function.Parameter{Type: customdecode.ExpressionClosureType}, call)
}

func giveUp([]cty.Value) (cty.Value, error) { return cty.DynamicVal.Mark(notUnderstood{}), nil }

var errNoResult = errors.New("no result")

func try(args []cty.Value) (cty.Value, error) {
	for _, arg := range args {
		value, problems := customdecode.ExpressionClosureFromVal(arg).Value()
		if !problems.HasErrors() {
			return value, nil
		}
	}
	return cty.DynamicVal, errNoResult
}

func can(args []cty.Value) (cty.Value, error) {
	value, err := try(args[:1])
	if err == nil && !value.IsKnown() {
		return cty.UnknownVal(cty.Bool).WithSameMarks(value), nil
	}
	return cty.BoolVal(err == nil), nil
}

var wideField = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`%[^a-z%]*\d{3}`) })

// bounded guards a function whose result can be as long as the product of its arguments, or as a field width.
func bounded(f function.Function) function.Function {
	return plainly(func(args []cty.Value) (cty.Value, error) {
		first := scalarText(args[0])
		isWide := strings.Contains(first, "%") && wideField().MatchString(first)
		if isWide || measure(args[0]).weight*measure(cty.TupleVal(args[1:])).weight > 16*maxValue {
			return giveUp(args)
		}
		for i := range args {
			parameter := f.VarParam()
			if i < len(f.Params()) {
				parameter = &f.Params()[i]
			}
			converted, err := convert.Convert(args[i], parameter.Type)
			if err != nil {
				return cty.DynamicVal, err
			}
			args[i] = converted
		}
		return f.Call(args)
	})
}

func onString(change func(string) string) function.Function {
	return plainly(func(args []cty.Value) (cty.Value, error) { return cty.StringVal(change(args[0].AsString())), nil })
}

func stringTest(test func(text, part string) bool) function.Function {
	return plainly(func(args []cty.Value) (cty.Value, error) {
		return cty.BoolVal(test(scalarText(args[0]), scalarText(args[1]))), nil
	})
}

func replace(args []cty.Value) (cty.Value, error) {
	text, pattern, with := cty.StringVal(scalarText(args[0])), scalarText(args[1]), cty.StringVal(scalarText(args[2]))
	if len(pattern) > 2 && strings.HasPrefix(pattern, "/") && strings.HasSuffix(pattern, "/") {
		return stdlib.RegexReplace(text, cty.StringVal(pattern[1:len(pattern)-1]), with)
	}
	return stdlib.Replace(text, cty.StringVal(pattern), with)
}
