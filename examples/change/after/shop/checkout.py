from billing.tax import add_tax
from shop._bank import charge


def pay(net: float) -> None:
    charge(net)


def quote(net: float) -> float:
    return add_tax(net, rate=0.05)
