package tomlfile

// ListsOver reports whether the arrays of a document hold more than n tables,
// however they are spelled. It checks nothing, and is far quicker than [Parse].
func ListsOver(src string, n int) bool {
	last := ""
	for token := range tokens(src) {
		if token == "{" && last != "=" || token == "[" && last == "[" {
			if n--; n < 0 {
				return true
			}
		}
		last = token
	}
	return false
}
