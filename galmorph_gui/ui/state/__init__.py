"""What the views observe, and the background work that keeps it current. No widgets."""
