# What the built-in backends share. Titles, paths and ids reach AppleScript only
# as arguments, and a shell only quoted, so they stay text.

terminal_backend_can_open_sessions() { return 0; }
terminal_backend_tracks_windows() { return 0; }

# Prints a word in quotes that sh, zsh and fish all read alike.
quoted() {
	printf "'%s'" "$(printf %s "$1" | sed "s/['\\\\]/'\\\\&'/g")"
}

# Prints the command line that shows a session. A new window has another PATH.
attaching() {
	printf '%s -u -S %s attach-session -t %s' "$(quoted "$(command -v tmux)")" "$(quoted "$TMUX_SOCKET")" "$(quoted "=$1")"
}

# Runs the AppleScript on standard input, which prints true or false. A failure
# of osascript is neither.
applescript_says() {
	local answer
	answer=$(osascript - "$@") || return 2
	[ "$answer" = true ]
}

