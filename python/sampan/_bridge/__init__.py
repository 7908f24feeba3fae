"""What lies between a generated op and the core. It calls ops by number, as it is below them."""
