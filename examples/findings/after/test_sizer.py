from sizer import position_size


def test_a_position_is_opened():
    size = position_size(equity=100_000, risk_bps=50, price=40.0, stop_bps=200)
    assert size > 0
