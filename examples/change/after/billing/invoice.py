class Invoice:
    def __init__(self, amounts: list[float]) -> None:
        self.amounts = amounts

    def total(self) -> float:
        return sum(self.amounts)

    async def send(self, address: str) -> None:
        print(f"To {address}: {self.total():.2f}")
