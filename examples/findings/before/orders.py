def require_lot_size(lot_size):
    if lot_size < 1:
        raise ValueError("a lot holds at least one unit")
