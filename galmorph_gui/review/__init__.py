"""The project store, people’s labels, review order and agreement."""
