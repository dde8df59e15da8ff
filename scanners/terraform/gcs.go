package terraform

import (
	"regexp"
	"strings"
	"sync"

	"trustmap/scanners/finding"
	"trustmap/scanners/reader"
	"trustmap/scanners/tree"
)

// bucketsModules make a bucket of each of their names, behind a prefix.
const bucketsModules = "module.terraform-google-modules/cloud-storage/google module.*/terraform-google-cloud-storage.git"

// beforeVersion4 finds a constraint or a ref that allows the releases which put the location into a name too.
var beforeVersion4 = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(^|[ =>v])[0-3](\.|$)|<`) })

func (s *scope) readBucketsModule(r reader.Reader, b *block, v view) {
	_, ref, _ := strings.Cut(s.text(b.attribute("source")), "?ref")
	isOld := beforeVersion4().MatchString(s.text(b.attribute("version")) + ref)
	isRandom := isGiven(v.Get("randomize_suffix")) && v.String("randomize_suffix") != "false"
	if !isOld && !isRandom {
		for name := range v.All("names") {
			whole := tree.Leaf("", strings.TrimPrefix(v.String("prefix")+"-"+name.Text, "-"), name.Line)
			withParty(r, max(v.parties[name], v.parties[v.Get("prefix")])).Take(whole, reader.Bucket("gs"), finding.Declares)
		}
	}
	v.Remove("names", "prefix")
}
