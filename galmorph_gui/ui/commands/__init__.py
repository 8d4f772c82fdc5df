"""What the menus' commands do, a file for each subject."""
