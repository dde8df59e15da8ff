package cli

import (
	"strings"
	"text/template"

	"github.com/urfave/cli/v2"

	"trustmap/writer/settings"
)

// The scripts list the commands and flags themselves, so that completing never runs trustmap.
var completions = map[string]string{
	"bash": `_trustmap() {
  local word=${COMP_WORDS[COMP_CWORD]} flags= words=
  case ${COMP_WORDS[1]} in
{{- range .}}
    {{.Name}}) flags='{{flags .}}' words='{{words .}}' ;;
{{- end}}
    *) flags='{{flags (index . 0)}} --version' ;;
  esac
  [ "$COMP_CWORD" = 2 ] || words=
  [ "$COMP_CWORD" != 1 ] || words='{{range .}}{{.Name}} {{end}}'
  [[ $word != -* ]] || words=$flags
  COMPREPLY=($(compgen -W "$words" -- "$word"))
}
complete -o default -F _trustmap trustmap
`,
	"zsh": `#compdef trustmap
_trustmap() {
  local -a flags choices
  case $words[2] in
{{- range .}}
    {{.Name}}) flags=({{flags .}}) choices=({{words .}}) ;;
{{- end}}
    *) flags=({{flags (index . 0)}} --version) ;;
  esac
  (( CURRENT == 3 )) || choices=()
  (( CURRENT != 2 )) || choices=({{range .}}{{.Name}} {{end}})
  [[ $PREFIX != -* ]] || choices=($flags)
  compadd -a choices || _files
}
if [[ $funcstack[1] == _trustmap ]]; then _trustmap "$@"; else compdef _trustmap trustmap; fi
`,
	"fish": `{{range $command := . -}}
complete -c trustmap -n __fish_use_subcommand -f -a {{.Name}} -d {{printf "%q" .Usage}}
{{if words . -}}
complete -c trustmap -n '__fish_seen_subcommand_from {{.Name}}' -f -a '{{words .}}'
{{end -}}
{{range .Flags -}}
complete -c trustmap -n '__fish_seen_subcommand_from {{$command.Name}}' -l {{index .Names 0}}{{if .TakesValue}} -r{{end}}
{{end -}}
{{end}}`,
}

func completion(c *console, ctx *cli.Context) error {
	script, ok := completions[ctx.Args().First()]
	if !ok || ctx.NArg() != 1 {
		return usageError("completion needs one of bash, zsh and fish")
	}
	parsed, err := template.New("").Funcs(template.FuncMap{
		"flags": func(command *cli.Command) string {
			names := []string{"--help"}
			for _, flag := range command.Flags {
				if flag.Names()[0] != "help" {
					names = append(names, "--"+flag.Names()[0])
				}
			}
			return strings.Join(names, " ")
		},
		"words": func(command *cli.Command) string {
			switch command.Name {
			case "add", "remove":
				return strings.Join(settings.Lists, " ")
			case "completion":
				return "bash zsh fish"
			}
			return ""
		},
	}).Parse(script)
	if err != nil {
		return err
	}
	return parsed.Execute(c.out, ctx.App.Commands)
}
