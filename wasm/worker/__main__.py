"""`python FOLDER` tries mutants for `greenproof mutate`. FOLDER also holds setup.json."""

from greenproof_worker.start import main

main()
