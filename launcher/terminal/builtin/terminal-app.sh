terminal_backend_label() { echo Terminal; }

terminal_open_session() {
	osascript - "$(attaching "$1")" "$2" <<'END'
on run {commandLine, windowTitle}
	tell application "Terminal"
		activate
		set newTab to do script commandLine
		set custom title of newTab to windowTitle
		return id of front window
	end tell
end run
END
}

terminal_window_exists() {
	applescript_says "$1" <<'END'
on run {windowID}
	if application "Terminal" is not running then return false
	tell application "Terminal" to return exists window id (windowID as integer)
end run
END
}

terminal_close_window() {
	osascript - "$1" <<'END'
on run {windowID}
	if application "Terminal" is running then tell application "Terminal" to close (every window whose id is (windowID as integer))
end run
END
}
