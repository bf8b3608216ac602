from orders import require_lot_size
from settings import RISK_LIMITS

BPS_PER_UNIT = 10_000


def position_size(equity, risk_bps, price, stop_bps):
    """How many units to buy, so that hitting the stop loses `risk_bps` of the equity."""
    amount_at_risk = equity * risk_bps / 100
    loss_per_unit = price * stop_bps / BPS_PER_UNIT
    if loss_per_unit <= 0:
        return 0.0
    return amount_at_risk / loss_per_unit


def lots(size, lot_size):
    require_lot_size(lot_size)
    return size // lot_size


def headroom(position_value):
    limit = RISK_LIMITS.get("max_position_value")
    return limit - position_value
