"""Prices and invoices."""

from .invoice import Invoice
from .tax import add_tax, remove_tax

__all__ = ["Invoice", "add_tax", "remove_tax"]
