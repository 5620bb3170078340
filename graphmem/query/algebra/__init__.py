"""The algebra of plans: selections give findings, and one operation makes them an answer."""
