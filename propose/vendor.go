package propose

import "trustmap/scanners/target"

// IsVendors reports whether a target is known to be a vendor's or a public service's, whichever repository names it.
func IsVendors(t target.Target) bool { return isVendors(t, t.Identity()) }
