RISK_LIMITS = {
    "max_position_value": 250_000,
    "max_open_positions": 12,
}
