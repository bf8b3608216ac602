"""Figures about orders."""

FREE_SHIPPING_FROM = 50


def average_value(total: float, count: int) -> float:
    return total / count


def shipping(subtotal: float, flat_rate: float = 4.95) -> float:
    if subtotal > FREE_SHIPPING_FROM:
        return 0.0
    return flat_rate


def refund(paid: float, fee: float) -> float:
    return paid - fee
