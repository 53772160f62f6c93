"""How the files that ship with the package are made. Run these from the top of the checkout."""
