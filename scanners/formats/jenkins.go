package formats

import (
	"trustmap/scanners/code"
	"trustmap/scanners/reader"
)

var jenkins = &framework{
	language: code.Groovy,
	rules: []rule{
		runs("**/sh/0 **/sh/script"),
		uses("**/docker/withRegistry/0 **/withDockerRegistry/url **/registryUrl/0", reader.ImageRegistry),
		fetches("**/docker/image/0 **/agent/docker/0", reader.Image),
		fetches("**/git/0", reader.Git),
		uses("**/httpRequest/0", reader.HostURL),
		uses("**/docker/build/0", reader.BuiltImage),
		publishes("**/s3Upload/bucket", s3),
		declares("**/withAWS/roleAccount **/withAWS/role", reader.AWSAccount),
	},
	more: func(r reader.Reader, pipeline *code.Program) {
		for parameter := range pipeline.Tree.All("**/parameters/string") {
			parameter.Key = parameter.String("name")
			r.Vars.SetText(parameter.Key, parameter.String("defaultValue"))
		}
		for setting := range pipeline.Tree.All("**/withEnv") {
			r.Define(setting.Get("0"), "")
		}
		r.Define(pipeline.Tree, "")
	},
}

func readJenkinsfile(r reader.Reader) error { return jenkins.read(r) }
