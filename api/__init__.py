"""API tokens, and the router that mounts the apps' endpoints behind them."""
