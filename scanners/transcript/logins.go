package transcript

import "strings"

// sshValueFlags are the options of ssh and sftp that take the next word as their value.
const sshValueFlags = "BbcDEeFIiJLlmOoPpQRSWw"

// Logins returns the names of the machines that a call reaches over ssh. Like the command, they must not be shown.
func (c Call) Logins() []string {
	var names []string
	for _, command := range commandsIn(c.Command, 0) {
		switch command.program {
		case "ssh", "sftp":
			names = append(names, machineIn(firstOperand(command.args)))
		case "scp", "rsync":
			for _, arg := range command.args {
				if strings.Contains(arg, ":") {
					names = append(names, machineIn(arg))
				}
			}
		}
	}
	return names
}

// machineIn returns bastion for deploy@bastion:/srv.
func machineIn(address string) string {
	login, _, _ := strings.Cut(address, ":")
	return login[strings.LastIndexByte(login, '@')+1:]
}

func firstOperand(args []string) string {
	isValue := false
	for _, arg := range args {
		flags, isFlag := strings.CutPrefix(arg, "-")
		if !isFlag && !isValue {
			return arg
		}
		isValue = isFlag && flags != "" && strings.IndexAny(flags, sshValueFlags) == len(flags)-1
	}
	return ""
}
