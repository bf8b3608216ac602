"""The part of Greenproof that lives in the process under test. It reports facts, and the core judges them."""
