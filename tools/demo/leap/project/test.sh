# Runs every test in tests/.
for test in tests/*.sh; do
	[ ! -f "$test" ] || sh "$test" || exit
done
