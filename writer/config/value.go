package config

import (
	"fmt"
	"strings"

	"trustmap/internal/table"
	"trustmap/propose"
	"trustmap/scanners/target"
)

// ParseTrusted reads a value that the user trusts, in the file or on the command line. A page on a vendor's host does
// not stand for that host, where other customers have pages too.
func ParseTrusted(text string) (target.Target, error) {
	t, err := target.ParseTrusted(text)
	if err != nil {
		return t, err
	}
	path := strings.Trim(table.Before(target.SplitURL(strings.TrimSpace(text)).Path, "?#"), "/")
	isVendorsHost := t.Name == t.Host() && t.Identity().Platform == nil && propose.IsVendors(t)
	if path != "" && isVendorsHost {
		return target.Target{}, fmt.Errorf("%s is a vendor's, and a page on it cannot be trusted alone; "+
			"to trust all of it, give the host without a path", t.Name)
	}
	return t, nil
}
