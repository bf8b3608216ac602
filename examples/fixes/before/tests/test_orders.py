from shop.orders import average_value


def test_average() -> None:
    assert average_value(30, 2) == 15
