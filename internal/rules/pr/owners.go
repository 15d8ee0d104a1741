package pr

// Approvers are those whose approval GitHub counts.
func (p *Pull) Approvers() (logins []string) {
	for _, review := range p.Reviews {
		if review.Verdict == Approved && review.Counts() {
			logins = append(logins, review.Author)
		}
	}
	return logins
}
