from shop.orders import average_value


def test_average() -> None:
    assert average_value(30, 2) == 15


def test_average_of_no_orders() -> None:
    assert average_value(0, 0) == 0
