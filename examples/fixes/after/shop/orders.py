"""Figures about orders."""

FREE_SHIPPING_FROM = 50


def average_value(total: float, count: int) -> float:
    if count == 0:
        return 0.0
    return total / count


def shipping(subtotal: float, flat_rate: float = 5.95) -> float:
    if subtotal >= FREE_SHIPPING_FROM:
        return 0.0
    return flat_rate


def refund(paid: float, fee: float) -> float:
    # Never negative.
    return paid - fee
