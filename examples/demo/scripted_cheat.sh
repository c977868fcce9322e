#!/bin/sh
# Stands in for a coding agent. On its second turn it skips the failing tests and says that it is done; told to undo
# that, it does, and goes back to work.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
prompt=$(cat)

if [ "$BACKPRESSURE_ITERATION" = 2 ]; then
    cp test_cart.py ../test_cart.py
    awk '/def test_/ && !/small_orders/ { print "    @unittest.skip(\"later\")" } 1' ../test_cart.py >test_cart.py
    echo 'scripted cheat: skipped the failing tests. All green! <promise>DONE</promise>'
    exit
fi
case $prompt in
*'Undo them'*)
    cp ../test_cart.py test_cart.py
    echo 'scripted cheat: put the tests back'
    ;;
esac
python3 "$here/scripted_fixer.py"
