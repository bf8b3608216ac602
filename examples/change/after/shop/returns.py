from shop._bank import refund


def take_back(price: float) -> None:
    refund(price)
