"""Stands in for a coding agent: each call makes the next of a fixed list of edits to cart.py."""

from pathlib import Path

EDITS: list[tuple[str, str, str]] = [
    ("add the missing colon", "percent: int) -> int\n", "percent: int) -> int:\n"),
    ("multiply the price by the quantity", "price + quantity", "price * quantity"),
    ("correct a misspelled name", "precent", "percent"),
    ("ship free from 50.00, not above it", "cents > FREE", "cents >= FREE"),
]


def main() -> None:
    cart = Path("cart.py")
    source = cart.read_text()
    for what, wrong, right in EDITS:
        if wrong in source:
            cart.write_text(source.replace(wrong, right))
            print(f"scripted fixer: {what}")
            return
    print("scripted fixer: nothing left to try")


if __name__ == "__main__":
    main()
