# Usage: work.sh ROLE TASK
# Does a role's part of the task, and prints the subject of its commit.
case $1 in
specifier)
	mkdir -p features
	cat >features/leap.feature <<'EOF'
Feature: Leap years
  Scenario Outline: Every fourth year, but only every fourth century
    When I ask about <year>
    Then the answer is <answer>

    Examples:
      | year | answer |
      | 2023 | no     |
      | 2024 | yes    |
      | 1900 | no     |
      | 2000 | yes    |
EOF
	echo "Specify leap years"
	;;
coder)
	mkdir -p tests
	cat >tests/leap.sh <<'EOF'
# Checks each example of the feature.
while read -r _ year _ want _; do
	case $year in [0-9]*)
		got=$(sh leap.sh "$year")
		[ "$got" = "$want" ] || { echo "FAIL $year: got '$got', want $want" && exit 1; }
		echo "ok $year $got"
		;;
	esac
done <features/leap.feature
EOF
	if sh test.sh >/dev/null 2>&1; then
		echo "the new test passes without the code" >&2
		exit 1
	fi
	cat >leap.sh <<'EOF'
if [ $(($1 % 400)) -eq 0 ]; then
	echo yes
elif [ $(($1 % 100)) -eq 0 ]; then
	echo no
elif [ $(($1 % 4)) -eq 0 ]; then
	echo yes
else
	echo no
fi
EOF
	echo "Tell leap years, test first"
	;;
refactorer)
	cat >leap.sh <<'EOF'
# Usage: leap.sh YEAR
year=$1
every() { [ $((year % $1)) -eq 0 ]; }

if every 400 || { every 4 && ! every 100; }; then echo yes; else echo no; fi
EOF
	echo "State the rule in one line"
	;;
architect)
	results=$(sh test.sh)
	mkdir -p docs/reviews
	cat >"docs/reviews/$2-summary.md" <<EOF
# Review of $2

Written by a scripted agent. leap.sh depends on nothing, and its test reads the feature's examples.

\`\`\`
$results
\`\`\`
EOF
	echo "Review $2"
	;;
esac
