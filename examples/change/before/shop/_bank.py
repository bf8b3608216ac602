def charge(amount: float) -> None:
    print(f"Charged a real card {amount:.2f}")


def refund(amount: float) -> None:
    print(f"Refunded {amount:.2f}")
