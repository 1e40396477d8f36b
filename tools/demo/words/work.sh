# Usage: work.sh ROLE TASK
# Does a role's part of the task, and prints the subject of its commit.
case $1/$2 in
coder*/split) echo "tr -s ' ' '\n'" >split.sh && echo "Split a text into words" ;;
coder*/count) echo "grep -c ." >count.sh && echo "Count lines" ;;
coder*/distinct) echo "sort -u" >distinct.sh && echo "Drop repeated lines" ;;
coder*/fold) echo "$(cat split.sh) | tr A-Z a-z" >split.sh && echo "Lower each word" ;;
coder*/report)
	echo 'echo "$(sh split.sh | sh distinct.sh | sh count.sh) different words"' >report.sh
	echo "Report the different words"
	;;
*) echo "Review $2" ;;
esac
