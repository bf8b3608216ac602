from unittest.mock import patch

from shop.checkout import pay


def test_pay():
    with patch("shop._bank.charge"):
        pay(100)
