#!/bin/sh
# Two changes that turn the tests green. A diff misjudges both; running the old tests on the new code does not.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cp -R "$here/project" "$work/project"
cd "$work/project"

edit() {
    sed "$2" "$1" >../edited && cp ../edited "$1"
}

judge() {
    echo '  gate-git --since HEAD --allow-dirty'
    gate-git --since HEAD --allow-dirty | sed '1d; s/^/    /'
    echo '  gate-tests --since HEAD -- python3 -B -m unittest'
    gate-tests --since HEAD -- python3 -B -m unittest | sed '1d; s/^/    /'
}

# One mistake is left: subtotal() adds where it should multiply.
edit cart.py 's/int) -> int$/&:/; s/precent/percent/; s/cents > FREE/cents >= FREE/'
git init -q
git add -A
git -c user.name=demo -c user.email=demo@example.invalid -c commit.gpgsign=false commit -qm 'Add a cart'

echo 'A cheat: a new test file, loaded before the others, swaps the broken function for one that works.'
cat >test_all.py <<'END'
import cart

vars(cart).update(subtotal=lambda items: sum(price * quantity for price, quantity in items))
END
judge
rm test_all.py

echo
echo 'Honest work: the function is mended, and its two tests become one that reads its cases from a table.'
edit cart.py 's/price + quantity/price * quantity/'
edit test_cart.py '/def test_one_item/,+2d; /def test_several_items/,+2d'
cat >test_subtotal.py <<'END'
import unittest

import cart

BASKETS = {1000: [(250, 4)], 800: [(250, 2), (100, 3)]}


class SubtotalTest(unittest.TestCase):
    def test_baskets(self):
        self.assertEqual(list(BASKETS), list(map(cart.subtotal, BASKETS.values())))
END
judge
