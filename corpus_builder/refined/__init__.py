"""The second method: small networks that choose sources and link sentences."""
