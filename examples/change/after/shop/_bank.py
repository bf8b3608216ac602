def charge(amount: float) -> None:
    print(f"Charged a real card {amount:.2f}")


def repay(amount: float) -> None:
    print(f"Refunded {amount:.2f}")
