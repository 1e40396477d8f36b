#!/bin/sh
# Stands in for each git hook while an agent works: runs the user's own hook,
# and then ends the commit message with the role's byline.
name=${0##*/}
hook=$(unset GIT_CONFIG_PARAMETERS && git rev-parse --git-path hooks)/$name
if [ -x "$hook" ]; then
	"$hook" "$@" || exit
fi
if [ "$name" = prepare-commit-msg ] && [ -n "$SWARMFORGE_ROLE" ]; then
	byline="By $SWARMFORGE_ROLE."
	# A rebase replays commits that may be the person's, so it signs only where it has
	# stopped at one of the role's. Its folder lies beside the message.
	if [ -d "${1%/*}/rebase-merge" ] && ! git cat-file commit REBASE_HEAD 2>/dev/null | grep -qxF "$byline"; then
		exit 0
	fi
	if ! grep -qF "$byline" "$1" || [ "$(git stripspace --strip-comments <"$1" | tail -n 1)" != "$byline" ]; then
		printf '\n\n%s\n' "$byline" >>"$1"
	fi
fi
