terminal_backend_label() { echo iTerm2; }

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

terminal_window_exists() {
	applescript_says "$1" <<'END'
on run {windowID}
	if application "iTerm" is not running then return false
	tell application "iTerm" to return exists window id (windowID as integer)
end run
END
}

terminal_close_window() {
	osascript - "$1" <<'END'
on run {windowID}
	if application "iTerm" is running then tell application "iTerm" to close window id (windowID as integer)
end run
END
}
