"""What is done to one date's names: standardise them, rank them, and correlate them."""
