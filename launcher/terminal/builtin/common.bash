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

# A backend for macOS names its $application, and says in AppleScript which
# $window has the id windowID, and the command for $closing it.
terminal_window_exists() {
	local answer
	answer=$(tell_about "$1" "return exists $window") || return 2
	[ "$answer" = true ]
}

terminal_close_window() { tell_about "$1" "$closing"; }

# Gives the application a command about a window, without starting it.
tell_about() {
	osascript - "$1" <<END
on run {windowID}
	if application "$application" is not running then return false
	tell application "$application" to $2
end run
END
}

