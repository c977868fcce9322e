import unittest

from cart import discounted, shipping, subtotal


class CartTest(unittest.TestCase):
    def test_one_item(self):
        self.assertEqual(subtotal([(250, 4)]), 1000)

    def test_several_items(self):
        self.assertEqual(subtotal([(250, 2), (100, 3)]), 800)

    def test_discount(self):
        self.assertEqual(discounted(1000, 15), 850)

    def test_no_discount(self):
        self.assertEqual(discounted(1000, 0), 1000)

    def test_shipping_is_free_from_fifty(self):
        self.assertEqual(shipping(5000), 0)

    def test_small_orders_pay_for_shipping(self):
        self.assertEqual(shipping(4999), 499)
