"""From a goal and data to principles with evidence. `runs.py` is the way in."""
