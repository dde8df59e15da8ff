package formats

import (
	"strings"

	"trustmap/scanners/code"
	"trustmap/scanners/finding"
	"trustmap/scanners/reader"
	"trustmap/scanners/tree"
)

// These are the tools that deploy over ssh, and the others whose files are Ruby.

var capistrano = &framework{
	prelude: "../deploy.rb",
	rules:   []rule{uses("repo_url repository", reader.Git)},
	more: func(r reader.Reader, program *code.Program) {
		for _, call := range program.Calls {
			switch call.Name {
			case "server":
				takeServers(r.In(string(call.Environment)), call.Node.Get("0"))
			case "role": // its first argument is the role's name, which has no dot
				for _, argument := range call.Node.Children {
					if isPositional(argument) {
						takeServers(r.In(string(call.Environment)), argument)
					}
				}
			}
		}
	},
}

func isPositional(argument *tree.Node) bool { return strings.Trim(argument.Key, "0123456789") == "" }

// takeServers reads [user@]host[:port], or a list of them, as machines that the team deploys to.
func takeServers(r reader.Reader, servers *tree.Node) {
	r.Mark(servers, reader.Ignored, 0)
	if servers == nil {
		return
	}
	if reader.PartyOf(servers.Key) == finding.OtherParty {
		r = asOtherParty(r)
	}
	for _, server := range servers.Children {
		takeServers(r.In(server.Key), server)
	}
	host := servers.Text[strings.LastIndexByte(servers.Text, '@')+1:]
	r.Take(tree.Leaf("", host, servers.Line), reader.Host, finding.Declares)
}

func asOtherParty(r reader.Reader) reader.Reader {
	return r.With(func(d *finding.Detail) { d.Party = finding.OtherParty })
}

// serversAt returns the reader of the servers that patterns lead to.
func serversAt(patterns string) func(reader.Reader, *code.Program) {
	return func(r reader.Reader, program *code.Program) {
		for servers := range program.Tree.All(strings.Fields(patterns)...) {
			takeServers(r, servers)
		}
	}
}

var fabric = &framework{
	more: serversAt("**/env/hosts **/env/host_string **/env/roledefs/* " +
		"**/hosts/0 **/task/hosts **/Connection/0 **/Connection/host"),
}

var deployer = &framework{
	rules: []rule{uses("repository", reader.Git)},
	more: func(r reader.Reader, program *code.Program) {
		// What host() takes is only a label where an address is set after it.
		renamed := map[int]bool{}
		for _, call := range program.Calls {
			address := call.Node.Get("0")
			if strings.HasSuffix(call.Name, ".set") && address.String() == "hostname" {
				address = call.Node.Get("1")
			} else if !strings.HasSuffix(call.Name, "hostname") {
				continue
			}
			takeServers(r, address)
			renamed[call.Node.Line] = true
		}
		for _, call := range program.Calls {
			if call.Name == "host" && !renamed[call.Node.Line] {
				takeServers(r, call.Node)
			}
		}
	},
}

// vagrant describes a developer's machine, whose host name is made up.
var vagrant = &framework{
	language: code.Ruby,
	rules:    []rule{ignores("**/vm/hostname **/vm/box"), fetches("**/vm/box_url", reader.HostURL), runs("**/provision/inline")},
}

var fastlane = &framework{
	language: code.Ruby,
	rules: []rule{
		uses("**/git_url/0 **/git_url", reader.Git),
		publishes("**/s3_bucket/0 **/aws_s3/bucket", s3),
		publishes("**/google_cloud_bucket_name/0", reader.Bucket("gs")),
		runs("**/sh/0"),
	},
}

var gemspec = &framework{
	language: code.Ruby,
	rules:    []rule{mentions("*")},
	more: func(r reader.Reader, program *code.Program) {
		takeAll(r, program.Tree, publishes("**/metadata/allowed_push_host", reader.PackagesURL))
	},
}
