terminal_backend_label() { echo iTerm2; }

application=iTerm
window='window id (windowID as integer)'
closing="close $window"

terminal_open_session() {
	osascript - "$(attaching "$1")" "$2" <<'END'
on run {commandLine, windowTitle}
	tell application "iTerm"
		activate
		set newWindow to create window with default profile
		tell current session of newWindow
			set name to windowTitle
			write text commandLine
		end tell
		return id of newWindow
	end tell
end run
END
}
