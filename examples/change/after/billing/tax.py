def add_tax(net: float, vat: float = 0.2) -> float:
    """The price with tax."""
    return net * (1 + vat)


def remove_tax(gross: float, rate: float = 0.2) -> float:
    """The price before tax."""
    return gross / (1 + rate)
