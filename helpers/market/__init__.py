"""Prices in: candles, samples, synthetic markets, features and the fill rule."""
