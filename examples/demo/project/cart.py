"""A shopping cart's sums, in cents. It has four mistakes, on purpose."""

FREE_SHIPPING_FROM = 5000


def subtotal(items: list[tuple[int, int]]) -> int:
    return sum(price + quantity for price, quantity in items)


def discounted(cents: int, percent: int) -> int
    return cents * (100 - precent) // 100


def shipping(cents: int) -> int:
    return 0 if cents > FREE_SHIPPING_FROM else 499
