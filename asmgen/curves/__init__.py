"""What the elliptic curves share: each formula is written once, over the interface of `field`."""
