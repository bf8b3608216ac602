from billing.tax import add_tax
from shop import _bank


def pay(net: float) -> None:
    _bank.charge(net)


def quote(net: float) -> float:
    return add_tax(net, rate=0.05)
