"""Programs that fit the models which ship in the package. The product does not import them."""
