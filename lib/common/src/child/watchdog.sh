# shellcheck shell=sh
# Leads a child's process group, and ends all of the child when its input closes, which only the death of the program
# that started it brings about. $1 is the child's mark, and the first line of input its process id.
trap '' INT TERM HUP
read -r child
read -r _
before=
# A process may start another before it is reached, so this goes on until nothing new is found.
while marked=$(command -p grep -lsF -e "$1" /proc/[0-9]*/limits); [ "$marked" != "$before" ]; do
    for file in $marked; do
        folder=${file%/limits}
        kill -s KILL "${folder#/proc/}"
    done
    before=$marked
done
[ -z "$child" ] || kill -s KILL -- "-$child"
kill -s KILL 0
